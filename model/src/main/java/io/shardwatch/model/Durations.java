package io.shardwatch.model;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type and read them: {@code 90s}, {@code 5m}, {@code 2h}, {@code 7d}. */
public final class Durations {
  private static final Pattern TYPED = Pattern.compile("(\\d{1,9})\\s*([smhd])");

  private Durations() {}

  public static Duration parse(String text) {
    Matcher typed = TYPED.matcher(text.strip());
    if (!typed.matches()) {
      throw new BadInputException(
          "'" + text + "' is not a duration; write it like 30s, 5m, 2h or 7d");
    }
    long amount = Long.parseLong(typed.group(1));
    return switch (typed.group(2)) {
      case "s" -> Duration.ofSeconds(amount);
      case "m" -> Duration.ofMinutes(amount);
      case "h" -> Duration.ofHours(amount);
      default -> Duration.ofDays(amount);
    };
  }

  /** Rounded to a unit that gives at least two of it. */
  public static String describe(long seconds) {
    if (seconds < 120) {
      return seconds + " s";
    }
    if (seconds < 2 * 3600) {
      return Math.round(seconds / 60.0) + " min";
    }
    return seconds < 2 * 86_400
        ? Math.round(seconds / 3600.0) + " h"
        : Math.round(seconds / 86_400.0) + " days";
  }

  /** A date, meaning its start in UTC, or a time with its zone. */
  public static Instant parseTime(String name, String text) {
    try {
      return text.contains(":")
          ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
          : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
    } catch (DateTimeParseException e) {
      throw new BadInputException(
          name
              + " needs a date such as 2027-01-31, or a time with its zone such as"
              + " 2027-01-31T18:00Z, not '"
              + text
              + "'",
          e);
    }
  }
}
