package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.Smoothing;
import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.evidence.WriteTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.reads.ReadSample;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.summary.sketch.Row;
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
 * Where a collection's load and bytes fall under one key.
 *
 * @param load per second, in the metric that is planned for
 * @param bytes null where sizes are unknown
 * @param looseLoad by shard, those that no sampled position stands for
 * @param looseBytes the same for bytes
 * @param oversized the values that hold too much data to move
 */
record Weights(
    List<Weighted> load,
    @Nullable List<Weighted> bytes,
    Map<String, Double> looseLoad,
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
  static Optional<Weights> under(
      KeyEvidence evidence, CollectionEvidence collection, double shareOfWrites) {
    KeyPattern key = evidence.pattern();
    List<Point> sample = Point.latest(evidence.countedSample(), shareOfWrites);
    if (sample.size() < MIN_WRITES) {
      return Optional.empty();
    }
    boolean inPlace = collection.isRefinedBy(key);
    // A hash that decides a value's present shard cannot be drawn again.
    boolean smooth =
        !inPlace || key.hashedField() >= requireNonNull(collection.currentKey()).size();
    Set<Long> swept =
        evidence.sweeps().stream()
            .flatMap(front -> front.rows().stream())
            .map(Row::draw)
            .collect(Collectors.toSet());
    Placed writes =
        writes(
            smooth
                ? Smoothing.ofWrites(
                    sample, key, !evidence.unseen().isEmpty(), Smoothing.FOR_A_PLAN)
                : sample,
            swept,
            collection,
            inPlace);
    return Optional.of(withBytes(writes, key, collection, smooth));
  }

  /** Of all the writes. Empty for a key in whose ranges they cannot be placed. */
  static Optional<Weights> under(KeyPattern key, CollectionEvidence collection) {
    return WriteTable.of(collection.tracked(), collection.currentKey())
        .map(table -> table.under(key))
        .filter(KeyEvidence::hasKnownBounds)
        .flatMap(writes -> under(writes, collection, 1));
  }

  /** For a collection whose writes are too few to place. */
  static Weights ofDataAlone(KeyPattern key, CollectionEvidence collection) {
    return withBytes(new Placed(List.of(), collection.rates()), key, collection, false);
  }

  /**
   * In the context's metric, under a key. Empty where too little of that load is sampled.
   *
   * @param blamed the shards whose load the sample must account for
   */
  static Optional<Weights> of(
      KeyPattern key, CollectionEvidence collection, PlanContext context, Set<String> blamed) {
    if (context.metric() == Metric.WRITES) {
      return under(key, collection);
    }
    return ReadSample.of(collection.queries(), collection.routing(), context.own(), blamed)
        .map(
            reads ->
                new Placed(
                    reads.values().stream()
                        .map(value -> new Weighted(value.position(), value.rate()))
                        .toList(),
                    reads.loose()))
        .map(load -> withBytes(load, key, collection, false));
  }

  private static Weights withBytes(
      Placed writes, KeyPattern key, CollectionEvidence collection, boolean smooth) {
    boolean inPlace = collection.isRefinedBy(key);
    StoredEvidence stored = collection.storedUnder(key).orElse(null);
    Placed bytes =
        stored == null
            ? null
            : bytes(
                smooth ? Smoothing.ofBytes(stored.documents(), key) : stored.documents(),
                smooth
                    ? Smoothing.ofBytes(collection.addedUnder(key), key)
                    : collection.addedUnder(key),
                collection,
                inPlace);
    if (stored == null || bytes == null) {
      return new Weights(writes.points, null, writes.loose, Map.of(), Set.of());
    }
    return new Weights(
        writes.points, bytes.points, writes.loose, bytes.loose, collection.oversizedUnder(key));
  }

  /**
   * Where the ranges stay in place, each shard's sampled writes are scaled to its exact count.
   *
   * @param swept the draws of a job's writes, which will have left their keys by the time of a move
   */
  private static Placed writes(
      List<Point> sample, Set<Long> swept, CollectionEvidence collection, boolean inPlace) {
    Map<String, Double> exact = inPlace ? collection.rates() : Map.of();
    Map<String, Double> sampled = new HashMap<>();
    sample.forEach(point -> sampled.merge(point.row().shard(), point.writes(), Double::sum));
    double rate =
        collection.rates().isEmpty()
            ? collection.traffic().rate()
            : Rates.free(collection.rates()).sum();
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
      if (inPlace && (Abbreviation.isCut(point.position()) || swept.contains(point.row().draw()))) {
        loose.merge(shard, weight, Double::sum);
      } else {
        points.add(new Weighted(point.position(), weight));
      }
    }
    return new Placed(points, loose);
  }

  /**
   * Where the ranges stay in place, each shard's sample is scaled to its exact size.
   *
   * @param added what has been inserted since the sample, and is part of that size
   */
  private static @Nullable Placed bytes(
      List<Weighted> sample, List<Weighted> added, CollectionEvidence collection, boolean inPlace) {
    if (!inPlace) {
      return new Placed(sample, Map.of());
    }
    CollectionDetails.Sizes sizes = requireNonNull(collection.details().sizes());
    Map<String, Long> exact = sizes.dataBytesByShard();
    if (exact == null) {
      return null;
    }
    Map<String, List<Weighted>> byShard =
        sample.stream()
            .collect(
                Collectors.groupingBy(point -> collection.placement().shardAt(point.position())));
    Map<String, Double> addedByShard =
        added.stream()
            .collect(
                Collectors.groupingBy(
                    point -> collection.placement().shardAt(point.position()),
                    Collectors.summingDouble(Weighted::weight)));
    List<Weighted> points = new ArrayList<>(added);
    Map<String, Double> loose = new TreeMap<>();
    for (Map.Entry<String, Long> shard : new TreeMap<>(exact).entrySet()) {
      List<Weighted> own = byShard.getOrDefault(shard.getKey(), List.of());
      double sampled = own.stream().mapToDouble(Weighted::weight).sum();
      double older = Math.max(0, shard.getValue() - addedByShard.getOrDefault(shard.getKey(), 0.0));
      if (sampled > 0) {
        own.forEach(
            point -> points.add(new Weighted(point.position(), point.weight() * older / sampled)));
      } else {
        loose.put(shard.getKey(), older);
      }
    }
    double missed = loose.values().stream().mapToDouble(Double::doubleValue).sum();
    return missed > MAX_LOOSE_SHARE * sizes.dataBytes() ? null : new Placed(points, loose);
  }
}
