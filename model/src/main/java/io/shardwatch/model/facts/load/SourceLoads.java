package io.shardwatch.model.facts.load;

import java.util.List;

/**
 * The busiest sources of one kind at one time.
 *
 * @param listed busiest first
 * @param others the most that any other may have. NaN where the metric is not known at all
 */
public record SourceLoads(List<SourceLoad> listed, double others) {
  public static final SourceLoads NONE = new SourceLoads(List.of(), 0);
  public static final SourceLoads UNKNOWN = new SourceLoads(List.of(), Double.NaN);

  /** Twice as many as are followed, so that one which is near the cut is still measured. */
  private static final int MAX_LISTED = 128;

  /**
   * @param unseen the most that a source may have which is not among them
   */
  public static SourceLoads busiestOf(List<SourceLoad> all, double unseen) {
    List<SourceLoad> sorted = all.stream().sorted(SourceLoad.BUSIEST_FIRST).toList();
    if (sorted.size() <= MAX_LISTED) {
      return new SourceLoads(sorted, unseen);
    }
    SourceLoad first = sorted.get(MAX_LISTED);
    return new SourceLoads(
        sorted.subList(0, MAX_LISTED), Math.max(unseen, first.rate() + first.margin()));
  }
}
