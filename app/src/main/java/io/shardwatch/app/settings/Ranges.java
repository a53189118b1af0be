package io.shardwatch.app.settings;

import io.shardwatch.model.BadInputException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that a setting's number makes sense. */
final class Ranges {
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMG])I?B|B)?");

  private Ranges() {}

  static double number(String name, String text) {
    try {
      return new BigDecimal(text.strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw new BadInputException(name + " must be a plain number, not '" + text + "'", e);
    }
  }

  /** A number, or one with a unit. A KB is 1,024 bytes, as in all that shardwatch prints. */
  static double bytes(String name, String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new BadInputException(
          name + " must be a size such as 500000, 500KB or 2MB, not '" + text + "'");
    }
    return number(name, size.group(1))
        * Math.pow(1024, size.group(2) == null ? 0 : 1 + "KMG".indexOf(size.group(2)));
  }

  static double above(String name, double value, int bound) {
    if (!Double.isFinite(value) || value <= bound) {
      throw new BadInputException(name + " must be above " + bound + ", not " + value);
    }
    return value;
  }

  static double share(String name, double value) {
    if (above(name, value, 0) > 1) {
      throw new BadInputException(name + " is a share, so at most 1, not " + value);
    }
    return value;
  }
}
