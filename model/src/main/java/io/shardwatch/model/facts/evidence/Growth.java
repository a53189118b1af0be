package io.shardwatch.model.facts.evidence;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The bytes that a collection's heaviest key values have gained since they were first seen, net of
 * estimated deletes. What a value held before, and what updates add, is unknown, so sizes are low.
 *
 * @param keySince the version of the key that the values belong to
 * @param ttlSeconds the age at which documents are deleted, where deletes show one; else 0
 */
public record Growth(ClusterTime keySince, long updatedAt, long ttlSeconds, List<Value> values) {
  public static final Growth NONE = new Growth(ClusterTime.BEGINNING, 0, 0, List.of());

  private static final int KEPT_PER_RANKING = 32;
  private static final double RECENT_SECONDS = 300;
  private static final double MIN_USUAL_SECONDS = 600;
  private static final double MAX_USUAL_SECONDS = 86_400;
  private static final int MIN_DELETES_FOR_A_TTL = 30;

  /** A TTL pass runs once a minute, so the ages that it deletes differ by about that. */
  private static final long TTL_SPREAD_SECONDS = 120;

  /**
   * Rates are bytes per second.
   *
   * @param usualRate net growth over about the last third of the value's life, up to a day
   * @param recentRate net growth over the last few minutes
   */
  public record Value(
      long id,
      KeyValue key,
      long firstSeen,
      double bytes,
      double documentBytes,
      double insertRate,
      double usualRate,
      double recentRate) {}

  /** Adds the step that ends now. */
  public Growth plus(KeySketch step, long now, long stepSeconds) {
    if (!step.since().equals(keySince)) {
      return new Growth(step.since(), 0, 0, List.of()).plus(step, now, stepSeconds);
    }
    double deletes = (step.writes() - step.inserts()) * deleteShare(step);
    Map<Long, Value> known = new LinkedHashMap<>();
    values.forEach(value -> known.put(value.id, value));
    List<Value> updated = new ArrayList<>();
    long elapsed = Math.max(stepSeconds, now - updatedAt);
    for (FrequentValues.Value seen : step.wholeKey().frequent().values()) {
      Value before = known.remove(seen.id());
      // One insert is one document, which is never too large to move.
      if (before != null || seen.inserts() > 1) {
        // Writes that the sketch missed may have been deletes, up to the value's part of them.
        double unseenDeletes =
            Math.min(
                (double) seen.missed(),
                Math.max(
                    0, deletes * seen.inserts() / Math.max(1, step.inserts()) - seen.deletes()));
        Value start =
            requireNonNullElse(
                before, new Value(seen.id(), seen.key(), now - stepSeconds, 0, 0, 0, 0, 0));
        updated.add(
            grown(
                start,
                seen.inserts(),
                seen.insertedBytes(),
                seen.deletes() + unseenDeletes,
                now,
                before == null ? stepSeconds : elapsed));
      }
    }
    known.values().forEach(value -> updated.add(grown(value, 0, 0, 0, now, elapsed)));
    List<Value> kept =
        Stream.concat(largest(updated, Value::bytes), largest(updated, Value::usualRate))
            .distinct()
            .toList();
    return new Growth(keySince, now, ttlIn(step).orElse(ttlSeconds), kept);
  }

  /** The size at which a value levels off. */
  public double ceilingOf(Value value) {
    return ttlSeconds == 0 ? Double.POSITIVE_INFINITY : value.insertRate * ttlSeconds;
  }

  private static Value grown(
      Value value, long inserts, long insertedBytes, double deletes, long now, long elapsed) {
    double documentBytes = inserts == 0 ? value.documentBytes : (double) insertedBytes / inserts;
    double gain = insertedBytes - deletes * documentBytes;
    double age = (double) (now - value.firstSeen);
    double usual =
        Math.min(
            1,
            elapsed
                / Math.min(age, Math.max(MIN_USUAL_SECONDS, Math.min(MAX_USUAL_SECONDS, age / 3))));
    double recent = Math.min(1, elapsed / Math.min(age, RECENT_SECONDS));
    return new Value(
        value.id,
        value.key,
        value.firstSeen,
        Math.max(0, value.bytes + gain),
        documentBytes,
        blend(value.insertRate, (double) insertedBytes / elapsed, usual),
        blend(value.usualRate, gain / elapsed, usual),
        blend(value.recentRate, gain / elapsed, recent));
  }

  private static double blend(double old, double latest, double weight) {
    return old + weight * (latest - old);
  }

  private static double deleteShare(KeySketch step) {
    return step.otherSample().rows().stream()
        .mapToInt(row -> row.operation() == Operation.DELETE ? 1 : 0)
        .average()
        .orElse(0);
  }

  private static Stream<Value> largest(List<Value> values, ToDoubleFunction<Value> by) {
    return values.stream()
        .sorted(Comparator.comparingDouble(by).reversed())
        .limit(KEPT_PER_RANKING);
  }

  /** An ObjectId tells its document's age. Deletes that all come at one age are a TTL. */
  private static Optional<Long> ttlIn(KeySketch step) {
    long[] ages =
        step.otherSample().rows().stream()
            .filter(row -> row.operation() == Operation.DELETE && row.id().field(0).isObjectId())
            .mapToLong(
                row ->
                    row.time().seconds()
                        - Integer.toUnsignedLong(
                            row.id().field(0).asObjectId().getValue().getTimestamp()))
            .sorted()
            .toArray();
    if (ages.length < MIN_DELETES_FOR_A_TTL) {
      return Optional.empty();
    }
    long young = ages[ages.length / 10];
    long old = ages[ages.length - 1 - ages.length / 10];
    // A queue also deletes at one age, a short one, and says nothing of documents that stay.
    return Optional.of(
        young > 2 * TTL_SPREAD_SECONDS && old - young <= TTL_SPREAD_SECONDS + old / 20 ? old : 0);
  }

  /** Leaves out the time before the feed resumed, in which growth went on unseen. */
  public Growth resumedAt(long second) {
    long unseen = second - updatedAt;
    return unseen <= 0
        ? this
        : new Growth(
            keySince,
            second,
            ttlSeconds,
            values.stream()
                .map(
                    value ->
                        new Value(
                            value.id,
                            value.key,
                            value.firstSeen + unseen,
                            value.bytes,
                            value.documentBytes,
                            value.insertRate,
                            value.usualRate,
                            value.recentRate))
                .toList());
  }
}
