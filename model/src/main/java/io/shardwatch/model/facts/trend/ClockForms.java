package io.shardwatch.model.facts.trend;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Recognises by their form the values that follow a clock, where the order of writes cannot. */
public final class ClockForms {
  private static final int PROBES = 200;

  /** Of the probes, since a few values may be of another form. */
  private static final double MOST = 0.9;

  /** The years 2001 to 2039. Few other numbers all fall between these. */
  private static final long EARLIEST_SECOND = 1_000_000_000;

  private static final long LATEST_SECOND = 2_200_000_000L;

  private static final String MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";

  /** A date in digits, an ObjectId or a ULID of those years, or a UUID of version 6 or 7. */
  private static final Pattern RISING =
      Pattern.compile(
          "(?is)(?:(?:19|20)\\d\\d[-/.]\\d\\d[-/.]\\d\\d|\\d\\d?[-/.]\\d\\d?[-/.]20\\d\\d).*"
              + "|[4-7]\\p{XDigit}{23}|0[12][0-9A-HJKMNP-TV-Z]{24}|\\p{XDigit}{8}-\\p{XDigit}{4}-[67].{21}");

  /** It starts with the lowest bits of its time, and so goes round every seven minutes. */
  private static final Pattern UUID_1 =
      Pattern.compile("(\\p{XDigit}{8})-(\\p{XDigit}{4})-1(\\p{XDigit}{3})-.{17}");

  /** As in HTTP, and as JavaScript and Java print a date. */
  private static final Pattern WEEKDAY_FIRST =
      Pattern.compile(
          "(?s)(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? (?=.*?\\b(\\d\\d?)\\b)(?=.*?("
              + MONTHS.replaceAll("(...)(?!$)", "$1|")
              + ")).*?\\b(20\\d\\d)\\b.*");

  private ClockForms() {}

  /** Whether values in no known order have the form of times or of a counter. */
  public static boolean suggestAClock(List<BsonValue> values) {
    List<BsonValue> probes = probesOf(values);
    return (!probes.isEmpty()
            && probes.stream().filter(ClockForms::isATime).count() >= MOST * probes.size())
        || isACounter(values);
  }

  /**
   * Whether values are the time of their writing, in a form that goes round. A sample that spans
   * many rounds shows no trend, though at each moment the writes go to one place.
   *
   * @param values in the order in which they were written
   */
  public static boolean goRoundWithTheClock(List<BsonValue> values) {
    List<BsonValue> probes = probesOf(values);
    double[] times =
        probes.stream().map(ClockForms::timeIn).flatMapToDouble(OptionalDouble::stream).toArray();
    return times.length > 0
        && times.length >= MOST * probes.size()
        && (Arrays.stream(times).distinct().count() == 1
            || new RunCorrelation(
                        times, IntStream.range(0, times.length).asDoubleStream().toArray())
                    .over(0, times.length)
                >= MOST / 2);
  }

  private static List<BsonValue> probesOf(List<BsonValue> values) {
    List<BsonValue> present = values.stream().filter(value -> !value.isNull()).toList();
    int count = Math.min(PROBES, present.size());
    return IntStream.range(0, count)
        .mapToObj(i -> present.get((int) ((long) i * present.size() / count)))
        .toList();
  }

  private static boolean isATime(BsonValue value) {
    if (value.isNumber()) {
      double number = value.asNumber().doubleValue();
      return DoubleStream.of(1, 1e3, 1e6, 1e9)
          .anyMatch(unit -> number >= EARLIEST_SECOND * unit && number < LATEST_SECOND * unit);
    }
    return EdgeFinder.isClock(value)
        || RISING.matcher(textOf(value)).matches()
        || timeIn(value).isPresent();
  }

  /** Whole numbers that never repeat, though they lie so close that random ones all but must. */
  private static boolean isACounter(List<BsonValue> values) {
    if (!values.stream().allMatch(value -> value.isInt32() || value.isInt64())) {
      return false;
    }
    LongSummaryStatistics numbers =
        values.stream()
            .mapToLong(value -> value.asNumber().longValue())
            .distinct()
            .summaryStatistics();
    return numbers.getCount() == values.size()
        && numbers.getMin() >= 0
        && numbers.getMax() - numbers.getMin() < (long) values.size() * values.size() / 10;
  }

  /** In days, from a start that is the same for all values of one form. */
  private static OptionalDouble timeIn(BsonValue value) {
    String text = textOf(value);
    Matcher uuid = UUID_1.matcher(text);
    if (uuid.matches()) {
      long tenthsOfMicros = Long.parseLong(uuid.group(3) + uuid.group(2) + uuid.group(1), 16);
      return OptionalDouble.of(tenthsOfMicros / 864e9 - 160_000);
    }
    Matcher date = WEEKDAY_FIRST.matcher(text);
    return date.matches()
        ? OptionalDouble.of(
            372.0 * (Integer.parseInt(date.group(3)) - 2000)
                + MONTHS.indexOf(date.group(2)) / 3.0 * 31
                + Integer.parseInt(date.group(1)))
        : OptionalDouble.empty();
  }

  /** Empty for anything but a short text or a UUID. */
  private static String textOf(BsonValue value) {
    if (value instanceof BsonBinary binary
        && binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
        && binary.getData().length == 16) {
      return binary.asUuid().toString();
    }
    return value instanceof BsonString text && text.getValue().length() <= 80
        ? text.getValue()
        : "";
  }
}
