package io.shardwatch.model.engine.review;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.routing.CollectionDetails.Sizes;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The bytes that a plan has each shard receive and index. Unless it is sized, all are 0. */
final class Workload {
  private final CollectionEvidence collection;
  private final Plan plan;
  private final Sizes sizes;
  private final List<PlacedRange> moves = new ArrayList<>();
  private final Map<String, Double> arriving;
  private final Map<String, Double> indexed = new TreeMap<>();

  Workload(CollectionEvidence collection, Plan plan) {
    this.collection = collection;
    this.plan = plan;
    sizes = requireNonNullElse(collection.details().sizes(), new Sizes(0, 0, null));
    plan.stepsOf(Step.MoveRange.class).stream()
        .filter(move -> !move.fromShard().equals(move.toShard()))
        .forEach(move -> moves.add(new PlacedRange(move.range(), move.toShard())));
    plan.stepsOf(Step.Trade.class)
        .forEach(trade -> moves.add(new PlacedRange(trade.range(), trade.toShard())));
    arriving = plan.copies() ? copied() : moved();
    if (!plan.stepsOf(Step.CreateIndex.class).isEmpty()) {
      Set<String> holders = shardsOf(collection.placement());
      Map<String, Long> held = requireNonNullElse(sizes.dataBytesByShard(), Map.of());
      long even = sizes.dataBytes() / holders.size();
      holders.forEach(shard -> indexed.put(shard, (double) held.getOrDefault(shard, even)));
    }
  }

  CollectionEvidence collection() {
    return collection;
  }

  Resources resources() {
    return collection.routing().resources();
  }

  boolean copies() {
    return plan.copies();
  }

  boolean isSized() {
    return shards().isEmpty()
        || (collection.details().sizes() != null && plan.effect().bytesMoved() != null);
  }

  int rangesMoved() {
    return moves.size();
  }

  double bytesMoved() {
    return (double) requireNonNullElse(plan.effect().bytesMoved(), 0L);
  }

  SortedSet<String> shards() {
    SortedSet<String> shards = new TreeSet<>(arriving.keySet());
    shards.addAll(indexed.keySet());
    return shards;
  }

  /** The documents that each shard receives. */
  Map<String, Double> arriving() {
    return arriving;
  }

  /** The documents over which each shard builds the key's index. */
  Map<String, Double> indexed() {
    return indexed;
  }

  /**
   * Nothing is counted as freed, since a shard deletes what has left only later. MongoDB asks for
   * twice a copy. A new index is taken for an average one, and as much again for its sort.
   */
  double spaceOn(String shard) {
    double indexShare = (double) sizes.indexBytes() / Math.max(1, sizes.dataBytes());
    int indexes = Math.max(1, requireNonNullElse(collection.details().indexes(), List.of()).size());
    return (plan.copies() ? 2 : 1) * arriving.getOrDefault(shard, 0.0) * (1 + indexShare)
        + 2 * indexed.getOrDefault(shard, 0.0) * indexShare / indexes;
  }

  private Map<String, Double> copied() {
    Set<String> receivers = shardsOf(plan.placementAfter(collection.placement()));
    Map<String, Double> shares = plan.effect().byteShares();
    return receivers.stream()
        .collect(
            Collectors.toMap(
                shard -> shard,
                shard -> sizes.dataBytes() * shares.getOrDefault(shard, 1.0 / receivers.size())));
  }

  /** Divided as the stored sample is. Without one, any of the shards may get it all. */
  private Map<String, Double> moved() {
    Map<String, Double> sampled = new TreeMap<>();
    for (Weighted document :
        Optional.ofNullable(plan.key())
            .flatMap(collection::storedUnder)
            .map(StoredEvidence::documents)
            .orElse(List.of())) {
      moves.stream()
          .filter(move -> move.range().contains(document.position()))
          .forEach(move -> sampled.merge(move.shard(), document.weight(), Double::sum));
    }
    double all = sampled.values().stream().mapToDouble(Double::doubleValue).sum();
    Map<String, Double> bytes = new TreeMap<>();
    for (PlacedRange move : moves) {
      double share = all > 0 ? sampled.getOrDefault(move.shard(), 0.0) / all : 1;
      bytes.put(move.shard(), share * bytesMoved());
    }
    return bytes;
  }

  private static Set<String> shardsOf(Placement placement) {
    return placement.ranges().stream().map(PlacedRange::shard).collect(Collectors.toSet());
  }
}
