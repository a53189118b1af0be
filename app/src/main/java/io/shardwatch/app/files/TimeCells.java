package io.shardwatch.app.files;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the times of a table, as dashboards and spreadsheets spell them. Without a zone, as UTC.
 */
final class TimeCells {
  private static final Pattern NUMBER = Pattern.compile("\\d{5,19}(?:[.,]\\d{1,20})?");
  private static final Pattern ROUNDED = Pattern.compile("(?i)\\d[.,]\\d{1,8}E\\+?\\d\\d?");
  private static final Pattern DATE_TIME =
      Pattern.compile(
          "(?i)(?<a>\\d{1,4}|[a-z]{3,9})(?<mark>[-/. ]) ?(?<b>\\d\\d?|[a-z]{3,9})[-/., ]"
              + " ?(?<c>\\d{1,4})(?:[T"
              + " ,@]{1,3}(?<hour>\\d\\d?)[:.](?<minute>\\d\\d)(?:[:.](?<second>\\d\\d)(?:[.,]\\d{1,9})?)?"
              + " ?(?:(?<half>[ap])\\.?m\\.?)?"
              + " ?(?:Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?(?: UTC)?)?");
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

  /** A spreadsheet counts days, and this is its number for the first day of 1970. */
  private static final long SERIAL_EPOCH = 25_569;

  private static final long MAX_SERIAL = 100_000;

  /** A count since 1970 is of seconds up to here, and else of a smaller unit. */
  private static final long MAX_SECONDS = 4_000_000_000L;

  private static final long MIN_SECONDS = 100_000_000;
  private static final long NONE = -1;

  private TimeCells() {}

  static boolean isADayNumber(String cell) {
    return NUMBER.matcher(cell).matches()
        && Double.parseDouble(cell.replace(',', '.')) < MAX_SERIAL;
  }

  static boolean looksLikeOne(String cell) {
    return secondOf(cell, true) != NONE
        || secondOf(cell, false) != NONE
        || ROUNDED.matcher(cell).matches();
  }

  /**
   * In epoch seconds. Where dates could start with the day or the month, the reading that makes
   * them all valid and closest together is taken.
   *
   * @param where names the place of a cell, by its index
   */
  static long[] read(int count, IntFunction<String> cells, IntFunction<String> where) {
    var dayFirst = new long[count];
    var monthFirst = new long[count];
    for (int i = 0; i < count; i++) {
      String cell = cells.apply(i);
      dayFirst[i] = secondOf(cell, true);
      boolean yearFirst = cell.indexOf('-') == 4;
      monthFirst[i] = yearFirst ? dayFirst[i] : secondOf(cell, false);
    }
    int dayValid = validPrefix(dayFirst);
    int monthValid = validPrefix(monthFirst);
    int valid = Math.max(dayValid, monthValid);
    if (valid < count) {
      throw new BadInputException(where.apply(valid) + ": " + whyNot(cells.apply(valid)));
    }
    if (dayValid != monthValid || Arrays.equals(dayFirst, monthFirst)) {
      return dayValid == valid ? dayFirst : monthFirst;
    }
    if (span(dayFirst) == span(monthFirst)) {
      throw new BadInputException(
          where.apply(0)
              + ": its date could start with the day or with the month; save dates year first, as"
              + " in 2026-03-04 15:00");
    }
    return span(dayFirst) < span(monthFirst) ? dayFirst : monthFirst;
  }

  private static String whyNot(String cell) {
    return ROUNDED.matcher(cell).matches()
        ? "a spreadsheet has rounded the time to "
            + cell
            + "; export it again, or format that column as whole numbers"
        : RateFile.quoted(cell)
            + " is not a time like the others; write it like 2026-03-04 15:00:00";
  }

  private static long secondOf(String cell, boolean dayFirst) {
    try {
      long second = isIso(cell) ? ofIso(cell) : ofAnyForm(cell, dayFirst);
      return second >= MIN_SECONDS && second <= MAX_SECONDS ? second : NONE;
    } catch (DateTimeException | NumberFormatException noSuchTime) {
      return NONE;
    }
  }

  /** The commonest form, which is read much faster without a pattern. */
  private static boolean isIso(String cell) {
    return cell.length() == (cell.endsWith("Z") ? 20 : 19)
        && cell.indexOf('-') == 4
        && cell.indexOf(':') == 13
        && cell.charAt(16) == ':';
  }

  private static long ofIso(String cell) {
    IntUnaryOperator pair = start -> Integer.parseInt(cell, start, start + 2, 10);
    return LocalDate.of(Integer.parseInt(cell, 0, 4, 10), pair.applyAsInt(5), pair.applyAsInt(8))
        .atTime(pair.applyAsInt(11), pair.applyAsInt(14), pair.applyAsInt(17))
        .toEpochSecond(ZoneOffset.UTC);
  }

  private static long ofAnyForm(String cell, boolean dayFirst) {
    if (NUMBER.matcher(cell).matches()) {
      return ofCount(Double.parseDouble(cell.replace(',', '.')));
    }
    Matcher time = DATE_TIME.matcher(cell);
    if (!time.matches()) {
      return NONE;
    }
    int hour = number(time, "hour");
    String half = time.group("half");
    String offset = time.group("offset");
    return dateOf(time, dayFirst)
        .atTime(
            half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
            number(time, "minute"),
            number(time, "second"))
        .toEpochSecond(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
  }

  private static long ofCount(double count) {
    double seconds = count < MAX_SERIAL ? Math.rint((count - SERIAL_EPOCH) * 86_400) : count;
    while (count >= MAX_SERIAL && seconds > MAX_SECONDS) {
      seconds /= 1000;
    }
    return (long) seconds;
  }

  /** A month's name, a year in front or dots between the parts settle the order. */
  private static LocalDate dateOf(Matcher time, boolean dayFirst) {
    String a = time.group("a");
    String b = time.group("b");
    int c = number(time, "c");
    boolean named = Character.isLetter(a.charAt(0));
    if (!named && a.length() == 4) {
      return LocalDate.of(Integer.parseInt(a), month(b), c);
    }
    int year = c < 100 ? 2000 + c : c;
    return !named && (dayFirst || Character.isLetter(b.charAt(0)) || time.group("mark").equals("."))
        ? LocalDate.of(year, month(b), Integer.parseInt(a))
        : LocalDate.of(year, month(a), Integer.parseInt(b));
  }

  private static int month(String text) {
    return Character.isLetter(text.charAt(0))
        ? 1 + MONTHS.indexOf(text.substring(0, 3).toLowerCase(Locale.ROOT))
        : Integer.parseInt(text);
  }

  private static int number(Matcher time, String group) {
    return Integer.parseInt(requireNonNullElse(time.group(group), "0"));
  }

  private static int validPrefix(long[] seconds) {
    return (int) Arrays.stream(seconds).takeWhile(second -> second != NONE).count();
  }

  private static long span(long[] seconds) {
    LongSummaryStatistics all = Arrays.stream(seconds).summaryStatistics();
    return all.getMax() - all.getMin();
  }
}
