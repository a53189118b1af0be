package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.CapacityJson;
import io.shardwatch.explain.ClusterText;
import io.shardwatch.explain.Json;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.rules.forecast.Headroom;
import java.io.PrintWriter;
import java.time.Instant;

/** The result of a replay of rates, as text or as JSON. */
public record RateReport(RateReplay.Result result, String cluster) {

  public ObjectNode json() {
    ObjectNode json =
        Json.object()
            .put("formatVersion", 1)
            .put("cluster", cluster)
            .put("from", time(result.from()))
            .put("at", time(result.until()))
            .put("stepSeconds", result.step());
    json.putObject("holes").put("count", result.holes()).put("seconds", result.holeSeconds());
    ObjectNode shards = json.putObject("shards");
    result
        .peaks()
        .forEach(
            (shard, peaks) ->
                shards
                    .putObject(shard)
                    .put("peak", Json.rounded(peaks.peak()))
                    .put("peakAt", time(peaks.peakAt()))
                    .put("usualDailyPeak", Json.rounded(peaks.usualDailyPeak()))
                    .put("mean", Json.rounded(peaks.mean())));
    json.set("capacity", CapacityJson.outlook(result.headroom()));
    json.set("firing", StatusJson.alerts(result.firing(), cluster));
    json.set("alerts", StatusJson.alerts(Alert.milestonesOf(result.alerts()), cluster));
    return json;
  }

  public void print(PrintWriter out) {
    out.println("Alerts");
    var text = new AlertText();
    Alert.milestonesOf(result.alerts())
        .forEach(alert -> out.println(text.of(AlertJson.of(alert, cluster))));
    if (result.alerts().isEmpty()) {
      out.println(
          result.peaks().isEmpty()
              ? "  None fired, but too little is known for a verdict."
              : "  None fired.");
    }
    out.println();
    out.println("Peak writes/s, a guide for --capacity");
    result
        .peaks()
        .forEach(
            (shard, peaks) ->
                out.println(
                    ShellSyntax.printable(
                        "  %s: %s at %s. Its usual daily peak is %s, and its mean %s."
                            .formatted(
                                shard,
                                Figures.amount(peaks.peak()),
                                time(peaks.peakAt()),
                                Figures.amount(peaks.usualDailyPeak()),
                                Figures.amount(peaks.mean())))));
    for (Headroom room : result.headroom()) {
      out.println();
      out.println(ClusterText.of(room));
    }
    out.println();
    out.println(
        "Read %s from %s, in steps of %s%s. Rates show no causes, so there are no plans."
            .formatted(
                Durations.describe(result.until() - result.from()),
                time(result.from()),
                Durations.describe(result.step()),
                result.holes() == 0
                    ? ""
                    : "; "
                        + Durations.describe(result.holeSeconds())
                        + " in "
                        + Figures.plural(result.holes(), "hole")
                        + " could not be judged"));
  }

  private static String time(long second) {
    return Instant.ofEpochSecond(second).toString();
  }
}
