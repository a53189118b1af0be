package io.shardwatch.model.engine.review;

import io.shardwatch.model.keys.QueryImpact;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What carrying out a review's plan takes.
 *
 * @param impact null where the key stays, or no filters are known
 * @param disks one for each shard that receives data or builds an index
 * @param oplog null where the plan writes next to nothing
 */
public record ChangePlan(
    @Nullable QueryImpact impact,
    DurationEstimate duration,
    List<DiskCheck> disks,
    @Nullable OplogCheck oplog) {
  /** Empty for a plan without steps. */
  public static Optional<ChangePlan> of(Review review) {
    if (review.plan().steps().isEmpty()) {
      return Optional.empty();
    }
    var work = new Workload(review.collection(), review.plan());
    DurationEstimate duration = DurationEstimate.of(work);
    return Optional.of(
        new ChangePlan(
            review
                .plan()
                .newKey()
                .flatMap(key -> QueryImpact.of(review.choice(), key))
                .orElse(null),
            duration,
            work.shards().stream().map(shard -> DiskCheck.of(work, shard)).toList(),
            work.shards().isEmpty() ? null : OplogCheck.of(work, duration.total())));
  }
}
