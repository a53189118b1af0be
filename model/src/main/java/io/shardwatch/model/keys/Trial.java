package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.facts.reads.Reach;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Symptom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one key did on a collection's evidence.
 *
 * @param coverage the share of all writes that showed this key's fields themselves
 * @param symptoms what the key rules would find under it
 * @param largestValue null unless the stored data shows one
 * @param largestValueBytes the most data under one value
 * @param largestValueShare that as a share of all data, which it keeps as the data grows
 * @param oversized whether that is too much to move
 * @param handsOver whether a few values at a time take the writes, and then give way to others
 * @param queryLoad null where no queries are known
 * @param queries one for each of the collection's queries
 */
public record Trial(
    Origin origin,
    KeyEvidence evidence,
    KeyProfile profile,
    double coverage,
    Direction direction,
    List<Symptom.OfKey> symptoms,
    @Nullable ValueSize largestValue,
    double largestValueBytes,
    double largestValueShare,
    boolean oversized,
    boolean handsOver,
    Prediction prediction,
    @Nullable QueryLoad queryLoad,
    List<Reach> queries,
    List<Check> checks) {
  /** Who proposed a key. */
  public enum Origin {
    CURRENT,
    CANDIDATE,
    SUGGESTED
  }

  /**
   * Shares are those of the later writes, under ranges that were cut on the earlier ones. For the
   * current key, they are under its ranges as they are placed.
   *
   * @param placement cut on both
   * @param cutFields how many of the key's first fields its bounds name. Fewer than all keep each
   *     tenant on one shard, and so its queries
   * @param shareOfWrites how many of the latest writes it rests on: all, unless the load shifted
   * @param leastPossibleShare what the zones leave on the busiest shard under any key
   * @param attainableShare the busiest shard's under a new cut, or as placed if that is better
   */
  public record Prediction(
      Map<String, Double> writeShares,
      Map<String, Double> byteShares,
      Placement placement,
      int cutFields,
      double shareOfWrites,
      double leastPossibleShare,
      double attainableShare) {
    public double busiestShare() {
      return largestOf(writeShares);
    }

    Prediction showing(Map<String, Double> realWrites, Map<String, Double> realBytes) {
      return new Prediction(
          realWrites,
          realBytes,
          placement,
          cutFields,
          shareOfWrites,
          leastPossibleShare,
          Math.min(attainableShare, largestOf(realWrites)));
    }

    static double largestOf(Map<String, Double> shares) {
      return shares.values().stream().mapToDouble(Double::doubleValue).max().orElse(1);
    }
  }

  public KeyPattern pattern() {
    return profile.pattern();
  }

  /** The busiest shard's share of the work, of which the writes and the queries are half each. */
  public double load() {
    return loadOf(prediction, queryLoad);
  }

  static double loadOf(Prediction writes, @Nullable QueryLoad queries) {
    return queries == null
        ? writes.attainableShare()
        : (writes.attainableShare() + queries.busiestShare()) / 2;
  }

  public boolean scattersMainQueryUnlike(Trial other) {
    return queryLoad != null
        && other.queryLoad != null
        && queryLoad.main().compareTo(other.queryLoad.main()) > 0;
  }

  public double broadcastShare() {
    return queryLoad == null ? 0 : queryLoad.broadcastShare();
  }

  /** The key alerts that it would raise. */
  public List<AlertKind> findings() {
    return Stream.concat(
            symptoms.stream().map(Symptom::kind),
            oversized ? Stream.of(AlertKind.JUMBO_FORECAST) : Stream.empty())
        .toList();
  }

  public List<Check> blocks() {
    return checks.stream().filter(check -> check.result() == Check.Result.BLOCKS).toList();
  }

  public boolean isBlocked() {
    return !blocks().isEmpty();
  }

  public Optional<Check> checkOf(Check.Topic topic) {
    return checks.stream().filter(check -> check.topic() == topic).findFirst();
  }

  public boolean has(Check.Topic topic, Check.Result result) {
    return checkOf(topic).filter(check -> check.result() == result).isPresent();
  }
}
