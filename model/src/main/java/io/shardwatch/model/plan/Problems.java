package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with one collection.
 *
 * @param shards those that it heats
 * @param growing whether that is so far only a trend
 * @param faults of its current key
 * @param flagged whether MongoDB has flagged some of its chunks as jumbo
 * @param reviewed the keys as a review has tried them; null for an alert's own plan
 * @param metric the one in which it heats those shards
 */
public record Problems(
    Set<String> shards,
    boolean growing,
    List<KeyFault> faults,
    boolean flagged,
    @Nullable KeyChoice reviewed,
    Metric metric) {

  /** Whether steps can answer it: heat that a sample has placed, and the faults of keys. */
  static boolean isPlanned(Finding finding) {
    return finding.metric() == Metric.WRITES
        ? finding.kind() != AlertKind.PLAN_STALLED
            && !finding.namespace().isEmpty()
            && !(finding.cause() instanceof Cause.Sweep)
        : finding.cause() instanceof Cause.ReadRange || finding.cause() instanceof Cause.HeavyValue;
  }

  /** What a finding asks of a plan. A forecast and the heat that it foretold ask the same. */
  public static String demandOf(Finding finding) {
    return finding.symptom() instanceof Symptom.OfKey symptom
        ? "%s %s %s".formatted(symptom.kind(), symptom.key(), KeyFault.behind(symptom))
        : finding.metric()
            + " "
            + finding.subject()
            + " "
            + (finding.cause() instanceof Cause.HeavyValue heavy
                ? heavy.value()
                : finding.causeKind());
  }

  static boolean isOfAShard(String demand) {
    return Stream.of(Metric.values()).anyMatch(metric -> demand.startsWith(metric + " "));
  }

  /** Whether a finding is among those that these were made from. */
  boolean include(Finding finding, @Nullable KeyPattern currentKey) {
    return finding.metric() == metric
        && (finding.symptom() instanceof Symptom.OfKey symptom
            ? symptom.key().equals(currentKey)
            : shards.contains(finding.subject()));
  }

  /** A collection has one plan, which is for its reads only if nothing is wrong with its writes. */
  static Problems toPlan(List<Finding> planned, @Nullable KeyPattern currentKey) {
    Problems writes = of(planned, currentKey);
    Set<String> read =
        planned.stream()
            .filter(finding -> finding.metric() == Metric.READS)
            .map(Finding::subject)
            .collect(Collectors.toCollection(TreeSet::new));
    return !writes.isEmpty() || read.isEmpty()
        ? writes
        : new Problems(read, false, List.of(), false, null, Metric.READS);
  }

  /** Those of its writes. A finding about a key that the collection no longer has is left out. */
  public static Problems of(List<Finding> all, @Nullable KeyPattern currentKey) {
    List<Finding> findings =
        all.stream()
            .filter(finding -> finding.metric() == Metric.WRITES && isPlanned(finding))
            .toList();
    Set<String> shards = new TreeSet<>();
    List<KeyFault> faults = new ArrayList<>();
    for (Finding finding : findings) {
      if (finding.symptom() instanceof Symptom.OfShard symptom) {
        shards.add(symptom.shard());
        faultBehind(finding.cause(), currentKey).ifPresent(faults::add);
      } else if (finding.symptom() instanceof Symptom.OfKey symptom
          && symptom.key().equals(currentKey)) {
        KeyFault.behind(symptom).ifPresent(faults::add);
      }
    }
    Set<AlertKind> kinds = findings.stream().map(Finding::kind).collect(Collectors.toSet());
    return new Problems(
        shards,
        kinds.contains(AlertKind.HOT_SHARD_FORECAST) && !kinds.contains(AlertKind.HOT_SHARD),
        faults.stream().distinct().toList(),
        kinds.contains(AlertKind.JUMBO_FORECAST),
        null,
        Metric.WRITES);
  }

  public boolean isEmpty() {
    return shards.isEmpty() && faults.isEmpty() && !flagged;
  }

  public boolean hasMovingEdge() {
    return faults.stream()
        .anyMatch(fault -> fault instanceof KeyFault.Moving || fault instanceof KeyFault.HandsOver);
  }

  public Problems withFaults(List<KeyFault> more) {
    return new Problems(
        shards,
        growing,
        Stream.concat(faults.stream(), more.stream()).distinct().toList(),
        flagged,
        reviewed,
        metric);
  }

  public Problems withReview(KeyChoice choice) {
    return new Problems(shards, growing, faults, flagged, choice, metric);
  }

  /** Whether a review has found a better key, which is reason enough for a change. */
  boolean betterKey() {
    return reviewed != null && !reviewed.keepsTheKey();
  }

  private static Optional<KeyFault> faultBehind(@Nullable Cause cause, @Nullable KeyPattern key) {
    if (cause instanceof Cause.HeavyValue heavy && heavy.key().equals(key)) {
      return Optional.of(new KeyFault.Indivisible(heavy.key().positionOfKept(heavy.value())));
    }
    if (cause instanceof Cause.KeyEdge moving && moving.key().equals(key)) {
      return Optional.of(KeyFault.of(moving.edge()));
    }
    return cause instanceof Cause.CoarseKey coarse && coarse.key().equals(key)
        ? Optional.of(new KeyFault.Coarse())
        : Optional.empty();
  }
}
