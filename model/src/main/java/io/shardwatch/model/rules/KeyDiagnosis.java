package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.facts.trend.Front;
import io.shardwatch.model.summary.sketch.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what in a sharded collection's key explains an excess.
 *
 * @param evidence the writes of the time that the excess was measured in
 * @param recent the key over that time
 * @param longer the key over its whole window, which shows slow edges and settled value counts
 */
record KeyDiagnosis(KeyEvidence evidence, KeyRules recent, KeyRules longer) {

  /** Allows for noise in a share that is read from one minute of writes. */
  private static final double NEAR = 0.8;

  /** By default, an excess has lasted for half of the key window when its alert fires. */
  private static final double MAX_DILUTION = 2;

  /**
   * @param earlier the cause that the alert has named so far
   */
  Cause causeOf(Excess excess, @Nullable Cause earlier) {
    KeyProfile profile = recent.profile();
    double minShare = excess.growing() ? 0 : NEAR * recent.maxShare();
    KeyProfile.TopValue top =
        profile.wholeKey().top().stream()
            .filter(value -> excess.shard().equals(value.shard()) && value.share() >= minShare)
            .filter(value -> excess.mayBlame(value.key()))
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
    if (edge != null && excess.isExplainedBy(edgeRate) && edgeRate >= NEAR * valueRate) {
      return new Cause.KeyEdge(excess.namespace(), profile.pattern(), edge);
    }
    Symptom.FewValues few =
        longer.lowCardinality(Strictness.TO_FIRE) instanceof Verdict.Holds holds
            ? (Symptom.FewValues) holds.symptom()
            : null;
    if (top != null && excess.isExplainedBy(valueRate) && (few == null || standsOut(top))) {
      return new Cause.HeavyValue(excess.namespace(), profile.pattern(), top.key(), top.share());
    }
    if (few != null) {
      return new Cause.CoarseKey(excess.namespace(), profile.pattern(), few.values());
    }
    return refinedValue(excess, earlier)
        .or(() -> sweep(excess, edge))
        .orElseGet(() -> new Cause.HotRange(excess.namespace()));
  }

  /** A refine lets a heavy value be divided, but it heats its shard until its ranges have moved. */
  private Optional<Cause> refinedValue(Excess excess, @Nullable Cause earlier) {
    KeyProfile profile = recent.profile();
    if (!(earlier instanceof Cause.HeavyValue heavy)
        || heavy.key().equals(profile.pattern())
        || heavy.key().sharedFields(profile.pattern()) < heavy.key().size()) {
      return Optional.empty();
    }

    List<Point> sample = evidence.sample();
    List<Point> own =
        sample.stream()
            .filter(point -> point.row().key().prefix(heavy.key().size()).equals(heavy.value()))
            .toList();
    double onShard =
        Point.sum(
            own.stream().filter(point -> point.row().shard().equals(excess.shard())).toList());
    if (!excess.isExplainedBy(profile.rate() * onShard / Point.sum(sample))) {
      return Optional.empty();
    }
    return profile.levels().stream()
        .flatMap(level -> level.top().stream())
        .filter(value -> value.key().equals(heavy.value()))
        .findFirst()
        .map(
            value ->
                new Cause.HeavyValue(
                    excess.namespace(), heavy.key(), heavy.value(), value.share()));
  }

  /**
   * @param inserts their edge on the shard. Updates that follow it are the key's fault, and no
   *     job's
   */
  private Optional<Cause> sweep(Excess excess, @Nullable Edge inserts) {
    KeyProfile profile = recent.profile();
    double rate = profile.rate() - profile.insertRate();
    return (excess.isExplainedBy(rate) ? evidence.sweeps() : List.<Front>of())
        .stream()
            .map(Front::edge)
            .filter(
                edge ->
                    edge.shard().equals(excess.shard())
                        && excess.isExplainedBy(edge.share() * rate))
            .findFirst()
            .map(
                edge ->
                    inserts == null
                        ? new Cause.Sweep(
                            excess.namespace(),
                            profile.pattern(),
                            edge.direction(),
                            edge.share() * rate / profile.rate())
                        : new Cause.KeyEdge(excess.namespace(), profile.pattern(), inserts));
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
