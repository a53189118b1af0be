package io.shardwatch.model.facts.trend;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonValue;

/** Recognises a value that names a stretch of time, such as a day, by its form. */
final class Periods {
  private static final long MINUTE = 60;
  private static final long HOUR = 3600;
  private static final long DAY = 86_400;

  /** A period may be named by its first day, and last a month. */
  private static final long MAX_AGE = 32 * DAY;

  /** The furthest that a time zone is from UTC. */
  private static final long ZONES = 14 * HOUR;

  private static final int MAX_TEXT = 64;

  /** A month, day, hour or minute, year first, with any label around it. */
  private static final Pattern YEAR_FIRST =
      Pattern.compile(
          "\\D*(20\\d\\d)[-/._]?(\\d\\d)(?:[-/._]?(\\d\\d)"
              + "(?:[-/T _]?(\\d\\d)(?::\\d\\d(?::00(?:\\.0+)?)?)?)?)?(?:\\+\\d\\d:\\d\\d)?\\D*");

  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)[-/.](\\d\\d?)[-/.](20\\d\\d)");
  private static final Pattern WEEK = Pattern.compile("\\D*(20\\d\\d)-?W(\\d\\d)");

  /** The seconds in which a value may be the present one. */
  private record Span(long from, long until) {}

  private Periods() {}

  /** Whether the value names a period of a minute or more that holds that time. */
  static boolean names(BsonValue value, long second) {
    return second > 0
        && spansOf(value).anyMatch(span -> span.from <= second && second < span.until);
  }

  /** Whether it names a period at all. A number needs a time to compare it with. */
  static boolean isCalendar(BsonValue value) {
    return !value.isNumber() && spansOf(value).findAny().isPresent();
  }

  private static Stream<Span> spansOf(BsonValue value) {
    if (value.isDateTime()) {
      return ofMillis(value.asDateTime().getValue());
    }
    if (value.isString()) {
      String text = value.asString().getValue();
      return text.length() > MAX_TEXT ? Stream.empty() : ofText(text);
    }
    if (!value.isInt32() && !value.isInt64() && !value.isDouble()) {
      return Stream.empty();
    }
    long number = value.asNumber().longValue();
    if (number <= 0 || number > Integer.MAX_VALUE * 10L) {
      return ofMillis(number);
    }
    return Stream.of(
            ofText(Long.toString(number)),
            ofMillis(1000 * number),
            Stream.of(new Span((number - 2) * MINUTE, (number + 3) * MINUTE)),
            Stream.of(new Span((number - 1) * HOUR, (number + 2) * HOUR)),
            Stream.of(anyZone(number * DAY, DAY)))
        .flatMap(spans -> spans);
  }

  private static Stream<Span> ofMillis(long millis) {
    return millis % (1000 * MINUTE) == 0
        ? Stream.of(anyZone(millis / 1000, MAX_AGE))
        : Stream.empty();
  }

  private static Stream<Span> ofText(String text) {
    // Every form has a year, and this is far quicker than they are.
    if (!text.contains("20")) {
      return Stream.empty();
    }
    Matcher first = YEAR_FIRST.matcher(text);
    if (first.matches()) {
      String day = first.group(3);
      return day == null
          ? from(first.group(1), first.group(2), "1", MAX_AGE)
          : from(first.group(1), first.group(2), day, first.group(4) == null ? 7 * DAY : DAY);
    }
    Matcher last = YEAR_LAST.matcher(text);
    if (last.matches()) {
      return Stream.concat(
          from(last.group(3), last.group(2), last.group(1), DAY),
          from(last.group(3), last.group(1), last.group(2), DAY));
    }
    Matcher week = WEEK.matcher(text);
    // Week 1 starts within a week of New Year's Day, by every convention.
    return week.matches()
        ? from(week.group(1), "1", "1", 0)
            .map(
                year ->
                    anyZone(year.from + (Long.parseLong(week.group(2)) - 2) * 7 * DAY, 21 * DAY))
        : Stream.empty();
  }

  private static Stream<Span> from(String year, String month, String day, long seconds) {
    try {
      var date =
          LocalDate.of(Integer.parseInt(year), Integer.parseInt(month), Integer.parseInt(day));
      return Stream.of(anyZone(date.toEpochDay() * DAY, seconds));
    } catch (DateTimeException noDate) {
      return Stream.empty();
    }
  }

  private static Span anyZone(long start, long seconds) {
    return new Span(start - ZONES, start + seconds + ZONES);
  }
}
