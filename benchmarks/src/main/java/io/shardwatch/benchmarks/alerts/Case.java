package io.shardwatch.benchmarks.alerts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scenario file: a workload, and what a monitor should make of it.
 *
 * @param capacity every shard's, if one is set
 * @param countsOnly feeds slice counts straight to the judge, so that days pass in seconds. There
 *     are then no keys, and so no causes to check
 */
record Case(
    String name, Scenario scenario, Expect expect, @Nullable Double capacity, boolean countsOnly) {

  /** Which figure a scenario counts toward. */
  enum Group {
    LINEAR,
    EXPONENTIAL,
    OTHER_RAMP,
    STEP,
    KEY,
    JUMBO,
    QUIET
  }

  /**
   * @param from when the trouble starts; for a quiet scenario, when warnings start to count
   * @param on the cluster sizes that it makes sense on
   * @param alert for a key scenario
   * @param metric in which the referee follows the shards
   */
  record Expect(
      Group group,
      Duration from,
      List<Integer> on,
      @Nullable String namespace,
      Cause.@Nullable Kind cause,
      @Nullable AlertKind alert,
      Metric metric) {
    Expect {
      metric = requireNonNullElse(metric, Metric.WRITES);
      from = requireNonNullElse(from, Duration.ZERO);
      on = requireNonNullElse(on, List.of(2, 4, 40));
    }
  }

  /** A file holds one or more YAML documents, each a scenario. */
  static List<Case> readAll(Path directory) throws IOException {
    List<Case> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.sorted().toList()) {
        for (ObjectNode yaml :
            Scenario.YAML
                .readerFor(ObjectNode.class)
                .<ObjectNode>readValues(file.toFile())
                .readAll()) {
          cases.add(of(yaml));
        }
      }
    }
    return cases;
  }

  private static Case of(ObjectNode yaml) throws IOException {
    Scenario scenario =
        Scenario.YAML.treeToValue(
            yaml.deepCopy().without(List.of("name", "expect", "capacity", "countsOnly")),
            Scenario.class);
    return new Case(
        yaml.path("name").asText(),
        scenario,
        Scenario.YAML.treeToValue(yaml.path("expect"), Expect.class),
        yaml.has("capacity") ? yaml.path("capacity").asDouble() : null,
        yaml.path("countsOnly").asBoolean());
  }

  RuleSettings settings() {
    return RuleSettings.DEFAULT.withCapacities(
        capacity == null ? Map.of() : Map.of(Capacities.EVERY_SHARD, capacity));
  }
}
