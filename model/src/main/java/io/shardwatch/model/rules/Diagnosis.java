package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.summary.sketch.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what in a sharded collection's key explains an excess.
 *
 * @param evidence the writes of the time that the excess was measured in
 * @param recent the key over that time
 * @param longer the key over its whole window, which shows slow edges and settled value counts
 */
public record Diagnosis(KeyEvidence evidence, KeyRules recent, KeyRules longer) {
  /** A fault in the key is the cause once it explains this much of the excess. */
  private static final double MIN_EXPLAINED = 0.5;

  /** Allows for noise in a share that is read from one minute of writes. */
  private static final double NEAR = 0.8;

  /** By default, an excess has lasted for half of the key window when its alert fires. */
  private static final double MAX_DILUTION = 2;

  public Cause causeOf(Excess excess) {
    KeyProfile profile = recent.profile();
    double minShare = excess.growing() ? 0 : NEAR * recent.maxShare();
    KeyProfile.TopValue top =
        profile.wholeKey().top().stream()
            .filter(value -> excess.shard().equals(value.shard()) && value.share() >= minShare)
            .findFirst()
            .orElse(null);
    Edge edge =
        Stream.of(profile.inserts().edge(), undiluted(longer.profile().inserts().edge()))
            .filter(Objects::nonNull)
            .filter(found -> found.shard().equals(excess.shard()) && found.share() >= minShare)
            .max(Comparator.comparingDouble(Edge::share))
            .orElse(null);
    double valueRate = top == null ? 0 : top.share() * profile.rate();
    double edgeRate = edge == null ? 0 : edge.share() * profile.insertRate();
    // A slow edge is also a heavy value for a while, so the edge wins a near tie.
    if (edge != null && edgeRate >= MIN_EXPLAINED * excess.rate() && edgeRate >= NEAR * valueRate) {
      return new Cause.KeyEdge(excess.namespace(), profile.pattern(), edge);
    }
    Symptom.FewValues few =
        longer.lowCardinality(Strictness.TO_FIRE) instanceof Verdict.Holds holds
            ? (Symptom.FewValues) holds.symptom()
            : null;
    if (top != null
        && valueRate >= MIN_EXPLAINED * excess.rate()
        && (few == null || standsOut(top))) {
      return new Cause.HeavyValue(excess.namespace(), profile.pattern(), top.key(), top.share());
    }
    return few != null
        ? new Cause.CoarseKey(excess.namespace(), profile.pattern(), few.values())
        : new Cause.HotRange(excess.namespace());
  }

  /**
   * A small edge may show only in the longer window, whose time before the edge began dilutes its
   * share. The recent inserts that could belong to it say how much, within a bound.
   */
  private @Nullable Edge undiluted(@Nullable Edge edge) {
    List<Row> inserts = evidence.source().insertSample().rows();
    if (edge == null || recent.profile().inserts().edge() != null || inserts.isEmpty()) {
      return edge;
    }
    double share =
        Math.min(
            (double) inserts.stream().filter(edge::couldHold).count() / inserts.size(),
            MAX_DILUTION * edge.share());
    return new Edge(edge.direction(), Math.max(edge.share(), share), edge.prefix(), edge.shard());
  }

  /** Among few values each is heavy; one is to blame only if it is far heavier than the rest. */
  private boolean standsOut(KeyProfile.TopValue value) {
    return value.share() >= Math.min(0.6, 2.5 / recent.profile().wholeKey().distinct());
  }
}
