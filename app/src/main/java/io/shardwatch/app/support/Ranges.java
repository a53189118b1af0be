package io.shardwatch.app.support;

import io.shardwatch.model.BadInputException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that a setting's number makes sense. */
public final class Ranges {
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMGT])I?B|B)?");

  private Ranges() {}

  public static double number(String name, String text) {
    try {
      return new BigDecimal(text.strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw new BadInputException(name + " must be a plain number, not '" + text + "'", e);
    }
  }

  /** A number, or one with a unit. A KB is 1,024 bytes, as in all that shardwatch prints. */
  public static double bytes(String name, String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new BadInputException(
          name + " must be a size such as 500000, 500KB or 2MB, not '" + text + "'");
    }
    return number(name, size.group(1))
        * Math.pow(1024, size.group(2) == null ? 0 : 1 + "KMGT".indexOf(size.group(2)));
  }

  public static double above(String name, double value, int bound) {
    if (!Double.isFinite(value) || value <= bound) {
      throw new BadInputException(name + " must be above " + bound + ", not " + value);
    }
    return value;
  }

  public static double share(String name, double value) {
    if (above(name, value, 0) > 1) {
      throw new BadInputException(name + " is a share, so at most 1, not " + value);
    }
    return value;
  }
}
