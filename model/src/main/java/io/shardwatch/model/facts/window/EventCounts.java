package io.shardwatch.model.facts.window;

import io.shardwatch.model.summary.fold.Skipped;

/**
 * What has become of the records of the feed.
 *
 * @param late those of the counted writes that came after their slice was judged
 */
public record EventCounts(long counted, long unrouted, long late, Skipped skipped) {
  EventCounts plus(EventCounts other) {
    return new EventCounts(
        counted + other.counted,
        unrouted + other.unrouted,
        late + other.late,
        skipped.plus(other.skipped));
  }

  public long read() {
    return counted + unrouted + skipped.duplicates() + skipped.rejected() + skipped.ignored();
  }
}
