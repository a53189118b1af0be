package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.PlacedRange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.bson.BsonMaxKey;
import org.bson.BsonValue;

/**
 * Finds whether a shard is hot only because it holds too much data, which the balancer is mending.
 */
record BalancerCure(CollectionEvidence collection, PlanContext context) {
  /**
   * Load follows the data if no shard's shares of the two differ by more than this part of either.
   */
  private static final double TOLERANCE = 0.25;

  private static final double HASHES = 0x1p64;

  Optional<Draft> waitFor(KeySpace space, Set<String> blamed) {
    if (collection.storage().balancing().isOff()
        || collection.storage().balancing() == Balancing.MIGRATIONS_FORBIDDEN
        || blamed.isEmpty()
        || !space.pieces().stream().allMatch(Piece::movable)) {
      return Optional.empty();
    }
    String zone =
        space.zonesOn(blamed.iterator().next()).stream()
            .findFirst()
            .flatMap(found -> found)
            .orElse(null);
    List<String> takers = collection.shape().shardsIn(zone);
    Set<String> shards = new TreeSet<>(takers);
    shards.addAll(blamed);
    Rates before = space.rates();
    boolean draining = blamed.stream().noneMatch(collection.shape().shardsIn(null)::contains);
    if (takers.isEmpty()
        || !(draining || (isAtWork(space) && followsTheData(before, dataByShard(space), shards)))) {
      return Optional.empty();
    }
    var change = new Rates.Builder();
    double sum = shards.stream().mapToDouble(before::on).sum();
    shards.forEach(
        shard ->
            change.add(
                shard,
                zone,
                (takers.contains(shard) ? sum / takers.size() : 0) - before.on(shard)));
    Rates after = before.plus(change.build());
    return context.cools(blamed, after)
        ? Optional.of(
            new Draft(Remedy.WAIT_FOR_BALANCER, List.of(), before, after, Map.of(), 0L, List.of()))
        : Optional.empty();
  }

  /** One that has had a day to start, and has moved nothing, is stuck or has nothing to do. */
  private boolean isAtWork(KeySpace space) {
    boolean hasWork =
        space.isSized()
            ? Balancer.of(collection).findsADifferenceOf(Balancer.ACTS_AT, space)
            : collection.shape().grewLately();
    boolean movedLately =
        collection.routing().now() - collection.routing().lastMove().seconds()
            < Duration.ofDays(1).toSeconds();
    return hasWork && (movedLately || !collection.shape().newcomers().isEmpty());
  }

  /**
   * Without sizes, a hashed key's data is spread like its hashes. Of any other, nothing is known.
   */
  private Map<String, Double> dataByShard(KeySpace space) {
    if (space.isSized()) {
      return space.bytes();
    }
    Map<String, Double> hashes = new HashMap<>();
    if (requireNonNull(collection.currentKey()).hashedField() == 0) {
      for (PlacedRange placed : collection.placement().ranges()) {
        hashes.merge(
            placed.shard(),
            hashAt(placed.range().max()) - hashAt(placed.range().min()),
            Double::sum);
      }
    }
    return hashes;
  }

  private static boolean followsTheData(Rates load, Map<String, Double> data, Set<String> shards) {
    double allLoad = shards.stream().mapToDouble(load::on).sum();
    double allData = shards.stream().mapToDouble(shard -> data.getOrDefault(shard, 0.0)).sum();
    return allData > 0
        && shards.stream()
            .allMatch(
                shard -> {
                  double share = data.getOrDefault(shard, 0.0) / allData;
                  return Math.abs(load.on(shard) / allLoad - share)
                      <= TOLERANCE * Math.max(share, 1.0 / shards.size());
                });
  }

  private static double hashAt(KeyValue bound) {
    BsonValue hash = bound.field(0);
    return hash.isNumber()
        ? hash.asNumber().doubleValue()
        : (hash instanceof BsonMaxKey ? HASHES : -HASHES) / 2;
  }
}
