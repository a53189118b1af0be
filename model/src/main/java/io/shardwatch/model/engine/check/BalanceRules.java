package io.shardwatch.model.engine.check;

import io.shardwatch.model.engine.check.Imbalance.Obstacle;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.plan.ByteGap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges the bytes on each shard, and the balancer.
 *
 * @param subjects the collections whose details were read
 * @param badKeys those with a finding that only another key or a split will cure
 */
record BalanceRules(
    List<CollectionEvidence> subjects, Set<String> badKeys, @Nullable BalancerLog log) {
  /** A migration can fail by bad luck, such as an election. */
  private static final int MIN_FAILURES = 3;

  /** MongoDB tries a chunk, and then its first part, before it flags that. */
  private static final int FAILURES_OF_A_FLAGGED_CHUNK = 2;

  /** A balancer with work to do moves a range far more often than this. */
  private static final long AT_WORK_SECONDS = Duration.ofHours(1).toSeconds();

  List<Imbalance> findings() {
    List<Imbalance> found = new ArrayList<>();
    boolean clusterOff = false;
    boolean clusterHasWork = false;
    long allBytes = subjects.stream().mapToLong(BalanceRules::bytesOf).sum();
    for (CollectionEvidence collection : subjects) {
      if (collection.currentKey() == null) {
        unsharded(collection, allBytes).ifPresent(found::add);
        continue;
      }
      Optional<ByteGap> gap = ByteGap.of(collection);
      Balancing balancing = collection.storage().balancing();
      gap.ifPresent(
          wide ->
              found.add(new Imbalance.Uneven(collection.namespace(), wide, obstacle(collection))));
      if (balancing == Balancing.OFF_FOR_THE_COLLECTION) {
        found.add(
            new Imbalance.Off(
                collection.namespace(), gap.isPresent(), Obstacle.OFF_FOR_THE_COLLECTION));
      } else if (balancing == Balancing.MIGRATIONS_FORBIDDEN) {
        found.add(
            new Imbalance.Off(
                collection.namespace(), gap.isPresent(), Obstacle.MIGRATIONS_FORBIDDEN));
      } else if (balancing == Balancing.OFF_FOR_THE_CLUSTER) {
        clusterOff = true;
        clusterHasWork |= gap.isPresent();
      }
      failuresOf(collection)
          .ifPresent(
              failures -> found.add(new Imbalance.Failing(collection.namespace(), failures)));
    }
    if (clusterOff) {
      found.add(new Imbalance.Off(null, clusterHasWork, Obstacle.OFF_FOR_THE_CLUSTER));
    } else {
      failedRounds().ifPresent(failures -> found.add(new Imbalance.Failing(null, failures)));
    }
    return found;
  }

  private Obstacle obstacle(CollectionEvidence collection) {
    if (badKeys.contains(collection.namespace())) {
      return Obstacle.THE_KEY;
    }
    boolean atWork =
        collection.routing().now() - collection.routing().lastMove().seconds() < AT_WORK_SECONDS;
    return switch (collection.storage().balancing()) {
      case OFF_FOR_THE_CLUSTER -> Obstacle.OFF_FOR_THE_CLUSTER;
      case OFF_FOR_THE_COLLECTION -> Obstacle.OFF_FOR_THE_COLLECTION;
      case MIGRATIONS_FORBIDDEN -> Obstacle.MIGRATIONS_FORBIDDEN;
      case ON, UNKNOWN ->
          failuresOf(collection).or(this::failedRounds).isPresent()
              ? Obstacle.FAILURES
              : atWork ? Obstacle.NONE : Obstacle.UNKNOWN;
    };
  }

  private Optional<BalancerLog.Failures> failuresOf(CollectionEvidence collection) {
    int expected = FAILURES_OF_A_FLAGGED_CHUNK * collection.storage().jumboChunks();
    return Optional.ofNullable(log)
        .map(known -> known.migrations().get(collection.namespace()))
        .filter(failures -> failures.count() - expected >= MIN_FAILURES);
  }

  private Optional<BalancerLog.Failures> failedRounds() {
    return Optional.ofNullable(log)
        .map(BalancerLog::rounds)
        .filter(failures -> failures.count() >= MIN_FAILURES);
  }

  private static Optional<Imbalance> unsharded(CollectionEvidence collection, long allBytes) {
    int shards = collection.shape().shards().size();
    long bytes = bytesOf(collection);
    long usual = (allBytes - bytes) / Math.max(1, shards);
    return shards > 1 && bytes >= Math.max(usual, ByteGap.actsAt(collection.storage()))
        ? Optional.of(
            new Imbalance.Unsharded(
                collection.namespace(),
                collection.placement().shardAt(KeyValue.LOWEST),
                bytes,
                usual))
        : Optional.empty();
  }

  private static long bytesOf(CollectionEvidence collection) {
    CollectionDetails.Sizes sizes = collection.details().sizes();
    return sizes == null ? 0 : sizes.dataBytes();
  }
}
