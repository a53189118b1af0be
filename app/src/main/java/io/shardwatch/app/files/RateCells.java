package io.shardwatch.app.files;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the rates of a table, as plain numbers or as Grafana formats them, such as {@code 1.2K
 * ops/s}.
 *
 * @param decimalMark a point or a comma; the other groups thousands
 */
record RateCells(char decimalMark) {
  private static final Pattern RATE =
      Pattern.compile(
          "(?<digits>[\\d.,][\\d.,' ]{0,39}?)(?<exponent>[eE][-+]?\\d{1,2})? ?(?<scale>[Kk]|Mil|M)?"
              + " ?(?:[a-z]{0,10}/s|[a-z]{1,3}ps)?");

  /** As in Grafana's ops/m. */
  private static final Pattern PER_MINUTE =
      Pattern.compile(" ?(?:[a-z]{0,10}/(?:m|min|minute)|[ocrw]pm)$");

  private static final Pattern HOLE =
      Pattern.compile("(?i)|-|nan|null|none|undefined|n/?a|no data|#[a-z/0]{2,6}[!?]?");

  /** Such as 1,234 or 1.234, in which the mark could be either. */
  private static final Pattern EITHER = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern WITH_A_POINT =
      Pattern.compile("\\d+(?:[,' ]\\d{3})*(?:\\.\\d*)?|\\.\\d+");
  private static final Pattern WITH_A_COMMA =
      Pattern.compile("\\d+(?:[.' ]\\d{3})*(?:,\\d*)?|,\\d+");

  /** A long holds this many digits. */
  private static final int MAX_PLAIN_LENGTH = 18;

  /** Finds the decimal mark, by the first number that can be read in only one way. */
  static RateCells of(RateTable table, int[] columns) {
    String unclear = null;
    for (int row = 0; row < table.rows().length; row++) {
      for (int column : columns) {
        String digits = digitsWithAMark(table.cell(row, column));
        int last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
        if (last >= 0 && EITHER.matcher(digits).matches()) {
          unclear = digits;
        } else if (last >= 0) {
          boolean comma = digits.charAt(last) == ',';
          boolean repeated = digits.indexOf(digits.charAt(last)) < last;
          return new RateCells(comma == repeated ? '.' : ',');
        }
      }
    }
    if (unclear != null && table.delimiter() == ';') {
      throw new BadInputException(
          table.file()
              + ": in "
              + unclear
              + ", the mark could be for decimals or for thousands; save the numbers without"
              + " grouping, or with two decimals");
    }
    return new RateCells('.');
  }

  static boolean startsWithADigit(String cell) {
    return !cell.isEmpty() && Character.isDigit(cell.charAt(0));
  }

  static boolean looksLikeOne(String cell) {
    return RATE.matcher(withoutMinutes(cell)).matches() || HOLE.matcher(cell).matches();
  }

  static String withoutMinutes(String cell) {
    return PER_MINUTE.matcher(cell).replaceFirst("");
  }

  /** A column is per minute if its name says so, or each of its rates does. */
  static boolean arePerMinute(String name, Stream<String> cells) {
    return RateColumn.isPerMinute(name)
        || cells.filter(RateCells::startsWithADigit).allMatch(PER_MINUTE.asPredicate());
  }

  /** NaN for a hole, and empty for what is no rate a second. */
  OptionalDouble read(String cell) {
    long digits = 0;
    long scale = 0;
    for (int i = 0; i < cell.length(); i++) {
      char next = cell.charAt(i);
      if (next >= '0' && next <= '9' && i < MAX_PLAIN_LENGTH) {
        digits = 10 * digits + next - '0';
        scale *= 10;
      } else if (next == decimalMark && scale == 0 && i > 0) {
        scale = 1;
      } else {
        return readFormatted(cell);
      }
    }
    return OptionalDouble.of(cell.isEmpty() ? Double.NaN : (double) digits / Math.max(1, scale));
  }

  private static String digitsWithAMark(String cell) {
    if (cell.indexOf('.') < 0 && cell.indexOf(',') < 0) {
      return "";
    }
    Matcher rate = RATE.matcher(withoutMinutes(cell));
    return rate.matches() ? rate.group("digits").strip() : "";
  }

  /** Many times slower than a plain number. */
  private OptionalDouble readFormatted(String cell) {
    if (HOLE.matcher(cell).matches()) {
      return OptionalDouble.of(Double.NaN);
    }
    Matcher rate = RATE.matcher(cell);
    if (!rate.matches()) {
      return OptionalDouble.empty();
    }
    String digits = rate.group("digits").strip();
    if (!(decimalMark == '.' ? WITH_A_POINT : WITH_A_COMMA).matcher(digits).matches()) {
      return OptionalDouble.empty();
    }
    String plain =
        digits
            .replace(decimalMark == '.' ? "," : ".", "")
            .replace("'", "")
            .replace(" ", "")
            .replace(',', '.');
    String scale = requireNonNullElse(rate.group("scale"), "");
    double value = Double.parseDouble(plain + requireNonNullElse(rate.group("exponent"), ""));
    return OptionalDouble.of(value * (scale.isEmpty() ? 1 : scale.startsWith("M") ? 1e6 : 1e3));
  }
}
