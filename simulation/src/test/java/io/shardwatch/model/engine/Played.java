package io.shardwatch.model.engine;

import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.util.List;
import java.util.function.Function;

/** The outcome of playing one collection, {@code app.c}, on four shards through fold and judge. */
record Played(List<Alert> alerts, Status status) {
  static final long START = 1_800_000_000;

  /**
   * @param flows in the scenario format
   */
  static Played of(String key, String duration, String... flows) {
    return of(scenario(key, duration, flows), RuleSettings.DEFAULT, write -> write);
  }

  static Scenario scenario(String key, String duration, String... flows) {
    return Scenario.parse(
        "{shards: 4, duration: %s, collections: [{name: app.c, key: %s, writes: [%s]}]}"
            .formatted(duration, key == null ? "null" : "'" + key + "'", String.join(", ", flows)));
  }

  static Played of(
      Scenario scenario, RuleSettings settings, Function<FeedRecord.Write, FeedRecord> tamper) {
    var simulation = new Simulation(scenario, START, 1);
    var replay = new Replay(simulation.catalog(), Scope.ALL, settings);
    for (long second = START; second < START + scenario.duration().toSeconds(); second++) {
      simulation.writesAt(second).forEach(write -> replay.accept(tamper.apply(write)));
      replay.accept(new FeedRecord.Heartbeat(ClusterTime.endOf(second)));
    }
    Status status = replay.finish();
    return new Played(replay.alerts(), status);
  }

  /** Such as {@code hot_key fired}, in order, without updates. */
  List<String> changes() {
    return alerts.stream()
        .filter(alert -> alert.change() != Alert.Change.UPDATED)
        .map(alert -> Labels.of(alert.kind()) + " " + Labels.of(alert.change()))
        .toList();
  }

  Alert first(AlertKind kind) {
    return alerts.stream()
        .filter(alert -> alert.kind() == kind)
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + kind + " among " + changes()));
  }

  static String summaryOf(Alert alert) {
    return new FindingText(KeyValues.shown()).of(alert.finding());
  }

  KeyStatus key() {
    return status.keys().get(0);
  }
}
