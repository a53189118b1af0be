package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.summary.fold.Summary;
import java.util.List;

/**
 * A short stretch of a cluster's writes, in whole slices.
 *
 * @param from an epoch second
 * @param until the same as {@code from} if the change stream did not move
 * @param understated whether the stream was too busy to read even one slice whole
 */
public record FeedExcerpt(List<Summary> summaries, long from, long until, boolean understated) {
  /**
   * Leaves out the slices that were not read to their end, unless that is all of them.
   *
   * @param reached the second up to which the stream was read
   */
  public static FeedExcerpt of(List<Summary> summaries, long from, long reached) {
    boolean understated =
        reached < from + Slices.SECONDS
            && summaries.stream().anyMatch(Summary.Writes.class::isInstance);
    long until = understated ? from + Slices.SECONDS : Math.max(from, Slices.startOf(reached));
    return new FeedExcerpt(
        summaries.stream()
            .filter(summary -> !(summary instanceof Summary.Writes part && part.slice() >= until))
            .filter(
                summary -> !(summary instanceof Summary.Candidate part && part.slice() >= until))
            .toList(),
        from,
        until,
        understated);
  }

  public long seconds() {
    return until - from;
  }
}
