package io.shardwatch.model.alert;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an alert ended. The rates are in the alert's metric, and null where there is none.
 *
 * @param shard the alert's own, or else the one that its plan relieves most
 * @param before that shard's load: a hot shard's peak, or else what the alert or its plan last said
 * @param predicted null where the plan promised no change
 * @param measuredByShard the load of every shard as it ended
 */
public record Outcome(
    Reason reason,
    @Nullable String shard,
    @Nullable Double before,
    @Nullable Double predicted,
    @Nullable Double measured,
    Map<String, Double> measuredByShard) {
  /** Why it ended. */
  public enum Reason {
    /** The load is still there, and a change of placement or key has taken it elsewhere. */
    FIXED,
    LOAD_FELL,
    MUTED,
    GONE,
    ARRIVED,
    /** The alert no longer applies, but no load has been seen to go elsewhere. */
    KEY_CHANGED,
    /** A stalled plan has gone on. */
    RESUMED,
    /** A stalled plan was given up, undone or replaced. */
    ABANDONED,

    /** The cluster or the router has a higher limit than it had. */
    ROOM_ADDED,

    /** A shard stands out no longer, mostly because its peers take more than they did. */
    PEERS_ROSE
  }
}
