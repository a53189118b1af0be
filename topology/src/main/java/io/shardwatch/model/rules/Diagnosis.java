package io.shardwatch.model.rules;

import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Cause;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.trend.Edge;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a shard takes more writes than its peers.
 *
 * @param explanation a clause that completes "because"
 */
public record Diagnosis(String namespace, Cause cause, String explanation, List<String> keyValues) {
  /** A fault in the key is the cause once it explains this much of the excess. */
  private static final double MIN_EXPLAINED = 0.5;

  /** Allows for noise in a share that is read from one minute of writes. */
  private static final double NEAR = 0.8;

  /** The collection that contributes most to a shard's excess, and its excess in writes/s. */
  public static Optional<Map.Entry<String, Double>> largestExcess(
      ShardLoad shard, ClusterLoad load, boolean overPeers) {
    return load.byCollection().keySet().stream()
        .map(
            namespace ->
                Map.entry(
                    namespace,
                    load.rateOf(namespace, shard.shard())
                        - (overPeers
                            ? shard.peers().stream()
                                .mapToDouble(peer -> load.rateOf(namespace, peer))
                                .average()
                                .orElse(0)
                            : 0)))
        .max(Map.Entry.comparingByValue());
  }

  public static Diagnosis unsharded(String namespace) {
    return new Diagnosis(
        namespace, Cause.UNSHARDED_COLLECTION, namespace + " is not sharded", List.of());
  }

  public static Diagnosis hotRange(String namespace) {
    return new Diagnosis(
        namespace,
        Cause.HOT_RANGE,
        "the busiest key ranges of " + namespace + " are on it",
        List.of());
  }

  /**
   * @param recent the key over the time that the excess was measured in
   * @param longer the key over its whole window, which shows slow edges and settled value counts
   */
  public static Diagnosis ofKey(String shard, double excess, KeyRules recent, KeyRules longer) {
    String namespace = recent.namespace();
    KeyProfile profile = recent.profile();
    double minShare = NEAR * recent.maxShare();
    KeyProfile.TopValue top =
        profile.wholeKey().top().stream()
            .filter(value -> shard.equals(value.shard()) && value.share() >= minShare)
            .findFirst()
            .orElse(null);
    Edge edge =
        Stream.of(profile, longer.profile())
            .map(window -> window.inserts().edge())
            .filter(Objects::nonNull)
            .filter(found -> found.shard().equals(shard) && found.share() >= minShare)
            .max(Comparator.comparingDouble(Edge::share))
            .orElse(null);
    double valueRate = top == null ? 0 : top.share() * profile.rate();
    double edgeRate = edge == null ? 0 : edge.share() * profile.insertRate();
    // A slow edge is also a heavy value for a while, so the edge wins a near tie.
    if (edge != null && edgeRate >= MIN_EXPLAINED * excess && edgeRate >= NEAR * valueRate) {
      return new Diagnosis(
          namespace,
          Cause.MONOTONIC_KEY,
          "%s of the inserts into %s follow the %s edge of its key %s"
              .formatted(
                  Figures.percent(edge.share()),
                  namespace,
                  Labels.of(edge.direction()),
                  profile.pattern()),
          List.of());
    }
    boolean coarse = longer.lowCardinality(1) instanceof Verdict.Holds;
    if (top != null
        && valueRate >= MIN_EXPLAINED * excess
        && (!coarse || standsOut(top, profile))) {
      String value = profile.pattern().describe(top.key());
      return new Diagnosis(
          namespace,
          Cause.HOT_KEY,
          "%s takes %s of the writes to %s"
              .formatted(value, Figures.percent(top.share()), namespace),
          List.of(value));
    }
    if (coarse) {
      return new Diagnosis(
          namespace,
          Cause.LOW_CARDINALITY,
          "the key %s of %s has only %s"
              .formatted(
                  profile.pattern(),
                  namespace,
                  Figures.plural(longer.profile().inserts().values(), "value")),
          List.of());
    }
    return hotRange(namespace);
  }

  /** Among few values each is heavy; one is to blame only if it is far heavier than the rest. */
  private static boolean standsOut(KeyProfile.TopValue value, KeyProfile profile) {
    return value.share() >= Math.min(0.6, 2.5 / profile.wholeKey().distinct());
  }
}
