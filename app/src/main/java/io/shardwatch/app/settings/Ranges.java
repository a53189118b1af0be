package io.shardwatch.app.settings;

import io.shardwatch.model.BadInputException;
import java.math.BigDecimal;

/** Checks that a setting's number makes sense. */
final class Ranges {
  private Ranges() {}

  static double number(String name, String text) {
    try {
      return new BigDecimal(text.strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw new BadInputException(name + " must be a plain number, not '" + text + "'", e);
    }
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
