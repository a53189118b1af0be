package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.rules.recurrence.Schedule;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code pattern} of a hot shard's alert. */
final class PatternJson {
  private PatternJson() {}

  static ObjectNode of(Recurrence pattern) {
    ObjectNode json = Json.object();
    if (pattern.schedule() instanceof Schedule.Daily daily) {
      json.put("kind", daily.weekdays().isEmpty() ? "daily" : "weekly")
          .put("from", PatternText.timeOfDay(daily.from()))
          .put("until", PatternText.endOf(daily))
          .put("days", daily.days());
      if (!daily.weekdays().isEmpty()) {
        json.set("weekdays", Json.texts(daily.weekdays().stream().map(Labels::of).toList()));
      }
    } else if (pattern.schedule() instanceof Schedule.Every every) {
      json.put("kind", "interval").put("everySeconds", every.seconds());
    } else {
      json.put("kind", "irregular");
    }
    if (pattern.metric() != Metric.WRITES) {
      json.put("metric", Labels.of(pattern.metric()));
    }
    json.put("spells", pattern.spells())
        .put("since", AlertJson.time(pattern.since()))
        .put("usualSeconds", pattern.usualSeconds())
        .put("trend", trendOf(pattern.growth()));
    Optional.ofNullable(pattern.nextDue())
        .ifPresent(due -> json.put("nextExpectedAt", AlertJson.time(due)));
    Map<String, Double> figures =
        new HashMap<>(
            Map.of("usualPeak", pattern.usualPeak(), "highestPeak", pattern.highestPeak()));
    Optional.ofNullable(pattern.perDay()).ifPresent(count -> figures.put("spellsPerDay", count));
    Optional.ofNullable(pattern.growth()).ifPresent(rate -> figures.put("growthPerDay", rate));
    return json.setAll(Json.numbers(figures));
  }

  private static String trendOf(@Nullable Double growth) {
    if (growth == null) {
      return "unknown";
    }
    if (growth == 0) {
      return "none";
    }
    return growth > 0 ? "growing" : "falling";
  }
}
