package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.Smoothing;
import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.ReadSample;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a collection's writes and bytes fall under one key.
 *
 * @param writes per second
 * @param bytes null where sizes are unknown
 * @param looseWrites by shard, those that no sampled position stands for
 * @param looseBytes the same for bytes
 * @param oversized the values that hold too much data to move
 */
record Weights(
    List<Weighted> writes,
    @Nullable List<Weighted> bytes,
    Map<String, Double> looseWrites,
    Map<String, Double> looseBytes,
    Set<KeyValue> oversized) {
  /** With fewer sampled writes, the bounds of a range would be guesses. */
  private static final int MIN_WRITES = 50;

  /** A stored sample that misses shards with this share of the bytes is out of date. */
  private static final double MAX_LOOSE_SHARE = 0.1;

  private record Placed(List<Weighted> points, Map<String, Double> loose) {}

  /**
   * Empty with too few sampled writes.
   *
   * @param shareOfWrites how many of the latest writes to go by
   */
  static Optional<Weights> under(KeyPattern key, Subject subject, double shareOfWrites) {
    KeyEvidence evidence = KeyEvidence.assuming(key, subject.tracked()).orElse(null);
    List<Point> sample =
        evidence == null ? List.of() : Point.latest(evidence.sample(), shareOfWrites);
    if (evidence == null || sample.size() < MIN_WRITES) {
      return Optional.empty();
    }
    boolean inPlace = subject.isRefinedBy(key);
    // A hash that decides a value's present shard cannot be drawn again.
    boolean smooth = !inPlace || key.hashedField() >= requireNonNull(subject.currentKey()).size();
    Placed writes =
        writes(
            smooth ? Smoothing.ofWrites(sample, key, evidence.isAssumed()) : sample,
            subject,
            inPlace);
    return Optional.of(withBytes(writes, key, subject, smooth));
  }

  /** Under the current key, with reads in the place of writes. */
  static Weights ofReads(ReadSample reads, Subject subject) {
    return withBytes(
        new Placed(
            reads.values().stream()
                .map(value -> new Weighted(value.position(), value.rate()))
                .toList(),
            reads.loose()),
        requireNonNull(subject.currentKey()),
        subject,
        false);
  }

  private static Weights withBytes(Placed writes, KeyPattern key, Subject subject, boolean smooth) {
    boolean inPlace = subject.isRefinedBy(key);
    StoredEvidence stored = subject.storedUnder(key).orElse(null);
    Placed bytes =
        stored == null
            ? null
            : bytes(
                smooth ? Smoothing.ofBytes(stored.documents(), key) : stored.documents(),
                subject,
                inPlace);
    if (stored == null || bytes == null) {
      return new Weights(writes.points, null, writes.loose, Map.of(), Set.of());
    }
    return new Weights(
        writes.points, bytes.points, writes.loose, bytes.loose, subject.oversizedUnder(key));
  }

  /** Where the ranges stay in place, each shard's sampled writes are scaled to its exact count. */
  private static Placed writes(List<Point> sample, Subject subject, boolean inPlace) {
    Map<String, Double> exact = inPlace ? subject.rates() : Map.of();
    Map<String, Double> sampled = new HashMap<>();
    sample.forEach(point -> sampled.merge(point.row().shard(), point.writes(), Double::sum));
    double rate =
        subject.rates().isEmpty() ? subject.traffic().rate() : Rates.free(subject.rates()).sum();
    double overall = rate / Point.sum(sample);
    Map<String, Double> loose = new TreeMap<>(exact);
    loose.keySet().removeAll(sampled.keySet());
    List<Weighted> points = new ArrayList<>();
    for (Point point : sample) {
      String shard = point.row().shard();
      double weight =
          point.writes()
              * (exact.isEmpty()
                  ? overall
                  : exact.getOrDefault(shard, 0.0) / requireNonNull(sampled.get(shard)));
      if (inPlace && Abbreviation.isCut(point.position())) {
        loose.merge(shard, weight, Double::sum);
      } else {
        points.add(new Weighted(point.position(), weight));
      }
    }
    return new Placed(points, loose);
  }

  private static @Nullable Placed bytes(List<Weighted> sample, Subject subject, boolean inPlace) {
    if (!inPlace) {
      return new Placed(sample, Map.of());
    }
    CollectionDetails.Sizes sizes = requireNonNull(subject.details().sizes());
    Map<String, Long> exact = sizes.dataBytesByShard();
    if (exact == null) {
      return null;
    }
    Map<String, List<Weighted>> byShard =
        sample.stream()
            .collect(Collectors.groupingBy(point -> subject.placement().shardAt(point.position())));
    List<Weighted> points = new ArrayList<>();
    Map<String, Double> loose = new TreeMap<>();
    for (Map.Entry<String, Long> shard : new TreeMap<>(exact).entrySet()) {
      List<Weighted> own = byShard.getOrDefault(shard.getKey(), List.of());
      double sampled = own.stream().mapToDouble(Weighted::weight).sum();
      if (sampled > 0) {
        own.forEach(
            point ->
                points.add(
                    new Weighted(point.position(), point.weight() * shard.getValue() / sampled)));
      } else {
        loose.put(shard.getKey(), (double) shard.getValue());
      }
    }
    double missed = loose.values().stream().mapToDouble(Double::doubleValue).sum();
    return missed > MAX_LOOSE_SHARE * sizes.dataBytes() ? null : new Placed(points, loose);
  }
}
