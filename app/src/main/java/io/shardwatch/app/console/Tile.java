package io.shardwatch.app.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.explain.ForecastText;
import io.shardwatch.explain.Json;
import io.shardwatch.explain.MetricText;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.streams.Links;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One shard's chart, and how the shard stands now.
 *
 * @param badge null for a shard with nothing to tell
 * @param link to its incident; empty without one
 * @param rate its latest, in words; empty on a chart of the past
 * @param note why it has no forecast, or when its heat is next due; mostly empty
 * @param now what the chart adds to the history, as JSON: the latest point, a forecast and a due
 *     time
 */
public record Tile(
    String shard,
    boolean large,
    @Nullable Badge badge,
    String link,
    String rate,
    String detail,
    String note,
    String now) {

  /** With only its history. */
  static Tile ofThePast(String shard) {
    return new Tile(shard, true, null, "", "", "", "", "{}");
  }

  static Tile ofCollection(String shard, Metric metric, @Nullable Double rate, long at) {
    ObjectNode now = Json.object();
    if (rate != null) {
      now.put("at", at).put("rate", Json.rounded(rate));
    }
    return new Tile(
        shard,
        true,
        null,
        "",
        rate == null ? "Not known" : new MetricText(metric).rate(rate),
        "",
        "",
        now.toString());
  }

  /** One for each shard. */
  static List<Tile> ofShards(Metric metric, Health health) {
    Status status = Lookup.statusIn(health);
    boolean blind = status.load().isBlindTo(metric);
    List<Alert> firing = health.firing();
    return status.shards().stream()
        .map(
            shard -> of(shard, metric, blind ? null : shard.readings().get(metric), health, firing))
        .toList();
  }

  private static Tile of(
      Status.ShardRate shard,
      Metric metric,
      Symptom.@Nullable Reading reading,
      Health health,
      List<Alert> firing) {
    Status status = Lookup.statusIn(health);
    Optional<Alert> alert =
        firing.stream()
            .filter(
                one ->
                    one.finding().symptom() instanceof Symptom.OfShard
                        && one.subject().equals(shard.shard()))
            .min(Comparator.comparing(Alert::kind));
    var unit = new MetricText(metric);
    ObjectNode now = Json.object();
    String detail = "";
    if (reading != null) {
      now.put("at", status.time()).put("rate", Json.rounded(reading.rate()));
      detail = "no hot line";
      if (Double.isFinite(reading.limit())) {
        now.put("hotLine", Json.rounded(reading.limit()));
        detail = "hot from " + unit.amount(reading.limit());
      }
      if (metric == Metric.WRITES && shard.peak() > 0) {
        detail += ", 30-day peak " + unit.amount(shard.peak());
      }
    }
    alert
        .map(Alert::finding)
        .filter(finding -> finding.metric() == metric)
        .ifPresent(finding -> addForecast(finding, now));
    return new Tile(
        shard.shard(),
        true,
        alert
            .map(one -> badgeOf(one.finding(), metric, Times.of(health)))
            .orElseGet(() -> badgeOf(reading)),
        alert.map(one -> Links.incidentPage(one.incident())).orElse(""),
        reading == null ? "Not known" : unit.rate(reading.rate()),
        detail,
        noteOn(shard, metric, health, now, alert.isPresent()),
        now.toString());
  }

  public Badge.Tone tone() {
    return badge == null ? Badge.Tone.PLAIN : badge.tone();
  }

  Tile small() {
    return new Tile(shard, false, badge, link, rate, detail, note, now);
  }

  /** Adds a due time to the chart too. */
  private static String noteOn(
      Status.ShardRate shard, Metric metric, Health health, ObjectNode now, boolean alerting) {
    Recurrence pattern = shard.pattern();
    Long due = pattern == null || pattern.metric() != metric ? null : pattern.nextDue();
    if (due != null && due > Lookup.statusIn(health).time()) {
      now.put("due", due);
      return "Its recurring heat is next due at " + Times.of(health).minute(due) + '.';
    }
    return alerting || shard.forecasting().metric() != metric
        ? ""
        : ForecastText.whyNone(shard.forecasting().why());
  }

  private static void addForecast(Finding finding, ObjectNode now) {
    if (finding.lapse() == null && finding.symptom() instanceof Symptom.Heating heating) {
      Expectation expected = heating.expectation();
      now.putObject("forecast")
          .put("from", expected.madeAt())
          // A daily peak does not climb from wherever the day's load is now.
          .put(
              "rate",
              heating.course() == Forecast.Course.DAILY_PEAK
                  ? null
                  : Json.rounded(heating.reading().rate()))
          .put("limit", Json.rounded(heating.reading().limit()))
          .put("earliest", expected.earliest())
          .put("at", expected.at())
          .put("latest", expected.latest());
    }
  }

  private static Badge badgeOf(Finding finding, Metric shown, Times times) {
    String in = finding.metric() == shown ? "" : " in " + Words.of(finding.metric());
    Expectation expected = finding.symptom().expectation();
    Badge.Tone tone = Badge.Tone.of(finding.severity());
    if (finding.lapse() == null) {
      return new Badge(
          tone,
          expected == null
              ? "Hot" + in
              : "Expected hot" + in + " at " + times.minute(expected.at()));
    }
    if (finding.measure() == null) {
      return new Badge(tone, (expected == null ? "Last seen hot" : "Last seen heating") + in);
    }
    return new Badge(Badge.Tone.INFO, (expected == null ? "Cooling" : "No longer rising") + in);
  }

  /** An alert waits for heat to last, and names only the metric that the others follow from. */
  private static @Nullable Badge badgeOf(Symptom.@Nullable Reading reading) {
    return reading != null && reading.rate() >= reading.limit()
        ? new Badge(Badge.Tone.INFO, "Over its line")
        : null;
  }
}
