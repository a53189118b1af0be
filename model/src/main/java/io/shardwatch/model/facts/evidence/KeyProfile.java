package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What some writes show about a key, current or candidate. The key rules judge nothing else.
 *
 * @param writes how many the sketches saw, on which all shares rest
 * @param rate the exact writes per second
 * @param levels the key's prefixes, shortest first, where they were counted; then the whole key
 */
public record KeyProfile(
    KeyPattern pattern, long writes, double rate, List<Level> levels, Inserts inserts) {
  static final int TOP_VALUES = 10;

  /** The values of the key's first {@code fields} fields. */
  public record Level(int fields, long distinct, List<TopValue> top) {}

  /**
   * @param share if counted, a lower bound; the true share is within {@code margin} of it
   * @param shard where its latest sampled write went
   */
  public record TopValue(KeyValue key, double share, double margin, @Nullable String shard) {}

  /**
   * @param values the distinct key values that they landed on
   * @param newValues those first seen in the later half of the inserts; null if that is too soon to
   *     tell
   */
  public record Inserts(long count, long values, @Nullable Long newValues, @Nullable Edge edge) {}

  public Level wholeKey() {
    return levels.get(levels.size() - 1);
  }

  public TopValue heaviest() {
    return wholeKey().top.get(0);
  }

  public double insertRate() {
    return rate * inserts.count / writes;
  }
}
