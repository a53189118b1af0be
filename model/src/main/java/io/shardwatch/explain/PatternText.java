package io.shardwatch.explain;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.rules.recurrence.Schedule;
import java.time.format.TextStyle;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says when a shard gets hot, for how long, how much, and whether that is growing. */
final class PatternText {
  private PatternText() {}

  static String of(Recurrence pattern) {
    var unit = new MetricText(pattern.metric());
    Long due = pattern.nextDue();
    return "It has been hot %s in %s, %s. A spell usually lasts %s and reaches %s, and the highest reached %s%s.%s"
        .formatted(
            Figures.plural(pattern.spells(), "time"),
            Durations.describe(pattern.latest() - pattern.since()),
            when(pattern),
            Durations.describe(pattern.usualSeconds()),
            unit.rate(pattern.usualPeak()),
            unit.amount(pattern.highestPeak()),
            trend(pattern.growth(), unit),
            due == null
                ? ""
                : " By that schedule, the next starts at " + LapseText.time(due) + '.');
  }

  /** Such as {@code 02:05}. */
  static String timeOfDay(long second) {
    return String.format(Locale.ROOT, "%02d:%02d", second / 3600 % 24, second / 60 % 60);
  }

  /** Rounded up, so that the stretch holds what it claims. */
  static String endOf(Schedule.Daily daily) {
    return timeOfDay(daily.until() + 59);
  }

  private static String when(Recurrence pattern) {
    if (pattern.schedule() instanceof Schedule.Daily daily) {
      String weekdays =
          daily.weekdays().stream()
              .map(day -> day.getDisplayName(TextStyle.SHORT, Locale.ENGLISH))
              .collect(Collectors.joining(", "));
      return "%sbetween %s and %s UTC on %s"
          .formatted(
              daily.spells() < pattern.spells() ? "mostly " : "",
              timeOfDay(daily.from()),
              endOf(daily),
              weekdays.isEmpty() ? daily.days() + " separate days" : weekdays);
    }
    if (pattern.schedule() instanceof Schedule.Every every) {
      // Hours alone would make 150 minutes read as 3 hours.
      long minutes = Math.round(every.seconds() / 60.0);
      return "lately about every "
          + (minutes < 120 ? minutes + " min" : Figures.amount(minutes / 60.0) + " h");
    }
    Double perDay = pattern.perDay();
    return "at no single time or interval"
        + (perDay == null ? "" : ", about " + Figures.amount(perDay) + " times a day");
  }

  private static String trend(@Nullable Double growth, MetricText unit) {
    if (growth == null) {
      return "";
    }
    return growth == 0
        ? "; the daily peak shows no clear trend"
        : "; the daily peak is %s by about %s a day"
            .formatted(growth > 0 ? "growing" : "falling", unit.rate(Math.abs(growth)));
  }
}
