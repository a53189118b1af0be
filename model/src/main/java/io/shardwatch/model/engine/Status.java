package io.shardwatch.model.engine;

import io.shardwatch.model.Limits;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Skipped;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything the judge knows at one moment, for display.
 *
 * @param time the end of the last slice judged, in epoch seconds; 0 before the first
 * @param sharded false for a plain replica set
 * @param writes by collection, since the monitor first started
 * @param dropped those collections that no longer exist
 * @param recent the shard window
 * @param load every metric over that window
 */
public record Status(
    long time,
    State state,
    boolean sharded,
    Events events,
    Gaps gaps,
    Map<String, ShardCounts> writes,
    Set<String> dropped,
    ClusterLoad recent,
    Load load,
    List<ShardRate> shards,
    List<Key> keys,
    List<Alert> firing) {

  /** How far the absence of a shard alert can be trusted. */
  public enum State {
    WARMING_UP,
    /** No shard takes enough writes to be called hot. */
    TOO_FEW_WRITES,
    /** Much of the feed is unrouted or rejected. */
    WRITES_MISSING,
    /** Much of the feed comes after its time was judged. */
    WRITES_LATE,
    WATCHING
  }

  /**
   * @param late those of the counted writes that came after their slice was judged
   */
  public record Events(long counted, long unrouted, long late, Skipped skipped) {
    Events plus(Events other) {
      return new Events(
          counted + other.counted,
          unrouted + other.unrouted,
          late + other.late,
          skipped.plus(other.skipped));
    }

    public long read() {
      return counted + unrouted + skipped.duplicates() + skipped.rejected() + skipped.ignored();
    }
  }

  /**
   * In writes per second. The hot line is infinite where none applies; the peak is of the last 30
   * days.
   *
   * @param readings as the rules see them, in each metric that is known
   */
  public record ShardRate(
      String shard,
      double rate,
      double hotLine,
      double peak,
      @Nullable Double capacity,
      Map<Metric, Symptom.Reading> readings) {}

  /**
   * @param judged false while it has too few writes for the key rules
   */
  public record Key(String namespace, KeyProfile profile, boolean judged, Direction direction) {}

  /** How often the feed has lost events, and from when until when it last did. */
  public record Gaps(long count, long lastFrom, long lastUntil) {}

  /** To collections over the limit. */
  public long untrackedWrites() {
    return writes.getOrDefault(Limits.OTHER_COLLECTIONS, ShardCounts.NONE).routed();
  }
}
