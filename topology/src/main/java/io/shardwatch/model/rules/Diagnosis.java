package io.shardwatch.model.rules;

import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Cause;
import io.shardwatch.model.alert.Expectation;
import io.shardwatch.model.alert.Finding;
import io.shardwatch.model.alert.Remedy;
import io.shardwatch.model.alert.Severity;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.remedy.SampledWrite;
import io.shardwatch.model.trend.Edge;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a shard takes more writes than it should, and what to do.
 *
 * @param explanation a clause that completes "because"
 * @param keyValues each key value as it stands in the explanation
 */
public record Diagnosis(
    String namespace, Cause cause, String explanation, List<String> keyValues, Remedy remedy) {
  /** A fault in the key is the cause once it explains this much of the excess. */
  private static final double MIN_EXPLAINED = 0.5;

  /** Allows for noise in a share that is read from one minute of writes. */
  private static final double NEAR = 0.8;

  /** By default, an excess has lasted for half of the key window when its alert fires. */
  private static final double MAX_DILUTION = 2;

  /**
   * The writes to explain.
   *
   * @param rate per second
   * @param growing whether they are still growing, so that a key may be at fault before it has
   *     reached its own limit
   */
  public record Excess(String shard, String namespace, double rate, boolean growing) {

    /**
     * Of the collection that contributes most: over the shard's peers, or else to its whole load.
     */
    public static Optional<Excess> largest(ShardLoad shard, ClusterLoad load, boolean overPeers) {
      return load.byCollection().keySet().stream()
          .map(
              namespace -> {
                double usual =
                    overPeers
                        ? shard.peers().stream()
                            .mapToDouble(peer -> load.rateOf(namespace, peer))
                            .average()
                            .orElse(0)
                        : 0;
                return new Excess(
                    shard.shard(), namespace, load.rateOf(namespace, shard.shard()) - usual, false);
              })
          .max(Comparator.comparingDouble(Excess::rate));
    }
  }

  /** Explains an excess. Rules ask only when they hold, since it reads sketches. */
  public interface Source {
    Diagnosis of(Excess excess);
  }

  public static Diagnosis unsharded(String namespace, Remedy remedy) {
    return new Diagnosis(
        namespace, Cause.UNSHARDED_COLLECTION, namespace + " is not sharded", List.of(), remedy);
  }

  public static Diagnosis hotRange(String namespace, Remedy remedy) {
    return new Diagnosis(
        namespace,
        Cause.HOT_RANGE,
        "busy key ranges of " + namespace + " are on it",
        List.of(),
        remedy);
  }

  /**
   * @param recent the key over the time that the excess was measured in
   * @param longer the key over its whole window, which shows slow edges and settled value counts
   */
  public static Diagnosis ofKey(Excess excess, KeyRules recent, KeyRules longer) {
    String namespace = excess.namespace;
    KeyProfile profile = recent.profile();
    double minShare = excess.growing ? 0 : NEAR * recent.maxShare();
    KeyProfile.TopValue top =
        profile.wholeKey().top().stream()
            .filter(value -> excess.shard.equals(value.shard()) && value.share() >= minShare)
            .findFirst()
            .orElse(null);
    Edge edge =
        Stream.of(profile.inserts().edge(), undiluted(longer.profile().inserts().edge(), recent))
            .filter(Objects::nonNull)
            .filter(found -> found.shard().equals(excess.shard) && found.share() >= minShare)
            .max(Comparator.comparingDouble(Edge::share))
            .orElse(null);
    double valueRate = top == null ? 0 : top.share() * profile.rate();
    double edgeRate = edge == null ? 0 : edge.share() * profile.insertRate();
    // A slow edge is also a heavy value for a while, so the edge wins a near tie.
    if (edge != null && edgeRate >= MIN_EXPLAINED * excess.rate && edgeRate >= NEAR * valueRate) {
      return new Diagnosis(
          namespace,
          Cause.MONOTONIC_KEY,
          "%s of the inserts into %s follow the %s edge of its key %s"
              .formatted(
                  Figures.percent(edge.share()),
                  namespace,
                  Labels.of(edge.direction()),
                  profile.pattern()),
          List.of(),
          longer.remedyFor(edge));
    }
    boolean coarse = longer.lowCardinality(1) instanceof Verdict.Holds;
    if (top != null
        && valueRate >= MIN_EXPLAINED * excess.rate
        && (!coarse || standsOut(top, profile))) {
      String value = profile.pattern().describe(top.key());
      return new Diagnosis(
          namespace,
          Cause.HOT_KEY,
          "%s takes %s of the writes to %s"
              .formatted(value, Figures.percent(top.share()), namespace),
          List.of(value),
          recent.advisor().forHeavyValue(top.key()));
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
          List.of(),
          recent.advisor().forFewValues());
    }
    return hotRange(namespace, recent.advisor().forHotRange(excess.shard));
  }

  Finding toFinding(
      Severity severity,
      String shard,
      String symptom,
      Map<String, Double> figures,
      @Nullable Expectation expectation) {
    return new Finding(
        severity,
        shard,
        namespace,
        cause,
        symptom + ", because " + explanation + '.',
        remedy,
        figures,
        keyValues,
        expectation);
  }

  /**
   * A small edge may show only in the longer window, whose time before the edge began dilutes its
   * share. The recent inserts that could belong to it say how much, within a bound.
   */
  private static @Nullable Edge undiluted(@Nullable Edge edge, KeyRules recent) {
    if (edge == null
        || recent.profile().inserts().edge() != null
        || recent.profile().inserts().count() == 0) {
      return edge;
    }
    double rate =
        recent.advisor().sample().stream()
            .filter(write -> edge.couldHold(write.row()))
            .mapToDouble(SampledWrite::rate)
            .sum();
    double share = Math.min(rate / recent.profile().insertRate(), MAX_DILUTION * edge.share());
    return new Edge(edge.direction(), Math.max(edge.share(), share), edge.prefix(), edge.shard());
  }

  /** Among few values each is heavy; one is to blame only if it is far heavier than the rest. */
  private static boolean standsOut(KeyProfile.TopValue value, KeyProfile profile) {
    return value.share() >= Math.min(0.6, 2.5 / profile.wholeKey().distinct());
  }
}
