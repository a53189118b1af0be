package io.shardwatch.model.engine;

import io.shardwatch.model.Limits;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.mongo.routing.Episode;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.NoTrend;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.summary.fold.ShardCounts;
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
 * @param headroom beside each limit that is known, the tightest first
 * @param incidents the open ones, newest first
 * @param activity the migrations, index builds and reshards that are running or have just ended
 */
public record Status(
    long time,
    State state,
    boolean sharded,
    EventCounts events,
    Gaps gaps,
    Map<String, ShardCounts> writes,
    Set<String> dropped,
    ClusterLoad recent,
    Load load,
    List<ShardRate> shards,
    List<KeyStatus> keys,
    SourceLoads tenants,
    List<Headroom> headroom,
    List<Alert> firing,
    List<Incident> incidents,
    List<Episode> activity) {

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
   * In writes per second. The hot line is infinite where none applies; the peak is of the last 30
   * days.
   *
   * @param readings as the rules see them, in each metric that is known
   * @param historySeconds how far back its history of writes goes
   * @param pattern of its hot spells, if they show one
   */
  public record ShardRate(
      String shard,
      double rate,
      double hotLine,
      double peak,
      @Nullable Double capacity,
      Map<Metric, Symptom.Reading> readings,
      Forecasting forecasting,
      long historySeconds,
      @Nullable Recurrence pattern) {}

  /**
   * Why a shard has no forecast, in the metric that comes nearest to one.
   *
   * @param why null where it has one, or will once that has held
   */
  public record Forecasting(Metric metric, @Nullable NoTrend why) {
    static final Forecasting NOT_YET = new Forecasting(Metric.WRITES, NoTrend.TOO_LITTLE_HISTORY);
  }

  /** How often the feed has lost events, and from when until when it last did. */
  public record Gaps(long count, long lastFrom, long lastUntil) {}

  /** To collections over the limit. */
  public long untrackedWrites() {
    return writes.getOrDefault(Limits.OTHER_COLLECTIONS, ShardCounts.NONE).routed();
  }
}
