package io.shardwatch.model.rules;

import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Finding;
import io.shardwatch.model.alert.Remedy;
import io.shardwatch.model.alert.Severity;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.remedy.Advisor;
import io.shardwatch.model.trend.Direction;
import io.shardwatch.model.trend.Edge;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules on one sharded collection's key.
 *
 * @param shards N: how many shards its data may use
 * @param averageShardRate an average shard's writes per second, over all collections
 */
public record KeyRules(
    KeyLimits limits,
    String namespace,
    KeyProfile profile,
    int shards,
    double averageShardRate,
    Advisor advisor) {
  /** New values have all but stopped when this few of all values are new. */
  private static final double MAX_NEW_VALUES = 0.1;

  public boolean hasEnoughWrites(double limitScale) {
    return profile.writes() >= limits.minWrites() * limitScale
        && profile.rate() >= limits.minRate() * limitScale;
  }

  public Verdict hotKey(double limitScale) {
    if (!hasEnoughWrites(limitScale)) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    KeyProfile.TopValue top = profile.heaviest();
    if (top.share() < maxShare() * limitScale) {
      return Verdict.Not.CLEAR;
    }
    double rate = top.share() * profile.rate();
    String value = profile.pattern().describe(top.key());
    String summary =
        "%s takes %s of the writes to %s (%s), and no split can divide one key value; the limit on %s is %s."
            .formatted(
                value,
                Figures.percent(top.share()),
                namespace,
                Figures.rate(rate),
                Figures.plural(shards, "shard"),
                Figures.percent(maxShare()));
    return holds(
        advisor.forHeavyValue(top.key()),
        top.shard(),
        rate,
        summary,
        Map.of("share", top.share(), "limit", maxShare(), "writesPerSecond", rate),
        List.of(value));
  }

  public Verdict monotonicKey(double limitScale) {
    if (!hasEnoughInserts(limitScale)) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    Edge edge = profile.inserts().edge();
    if (edge == null || edge.share() < maxShare() * limitScale) {
      return Verdict.Not.CLEAR;
    }
    double rate = edge.share() * profile.insertRate();
    List<String> prefix =
        edge.prefix().size() == 0 ? List.of() : List.of(profile.pattern().describe(edge.prefix()));
    String within = prefix.isEmpty() ? "" : " within " + prefix.get(0);
    String summary =
        "%s of the inserts into %s (%s) follow the %s edge of its key %s%s, so they all land on one shard, now %s."
            .formatted(
                Figures.percent(edge.share()),
                namespace,
                Figures.rate(rate),
                Labels.of(edge.direction()),
                profile.pattern(),
                within,
                edge.shard());
    return holds(
        remedyFor(edge),
        edge.shard(),
        rate,
        summary,
        Map.of("share", edge.share(), "limit", maxShare(), "writesPerSecond", rate),
        prefix);
  }

  public Verdict lowCardinality(double limitScale) {
    if (!hasEnoughInserts(limitScale)) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    KeyProfile.Inserts inserts = profile.inserts();
    double needed = limits.valuesPerShard() * shards;
    if (inserts.values() * limitScale >= needed) {
      return Verdict.Not.CLEAR;
    }
    if (inserts.newValues() == null) {
      return Verdict.Not.UNKNOWN;
    }
    if (inserts.newValues() * limitScale > MAX_NEW_VALUES * inserts.values()) {
      return Verdict.Not.CLEAR;
    }
    String summary =
        "Inserts into %s (%s) land on only %s of its key %s, and new ones have all but stopped appearing; an even spread over %s needs at least %s."
            .formatted(
                namespace,
                Figures.rate(profile.insertRate()),
                Figures.plural(inserts.values(), "value"),
                profile.pattern(),
                Figures.plural(shards, "shard"),
                Figures.count(needed));
    return holds(
        advisor.forFewValues(),
        null,
        profile.insertRate(),
        summary,
        Map.of(
            "distinctValues",
            (double) inserts.values(),
            "limit",
            needed,
            "writesPerSecond",
            profile.insertRate()),
        List.of());
  }

  public double maxShare() {
    return limits.maxShare(shards);
  }

  Remedy remedyFor(Edge edge) {
    // The values that the edge passes through in a minute are too few to cover the shards.
    boolean valuesRepeat =
        profile.inserts().values() * edge.share()
                < limits.valuesPerShard() * shards * limits.windowSeconds() / 60.0
            && profile.inserts().count() > 2 * profile.inserts().values();
    return advisor.forEdge(edge.prefix().size(), valuesRepeat);
  }

  Severity severityAt(double offendingRate) {
    return offendingRate >= limits.warningLoad() * averageShardRate
        ? Severity.WARNING
        : Severity.INFO;
  }

  private boolean hasEnoughInserts(double limitScale) {
    return hasEnoughWrites(limitScale)
        && profile.inserts().count() >= Direction.MIN_INSERTS * limitScale;
  }

  private Verdict holds(
      Remedy remedy,
      @Nullable String shard,
      double offendingRate,
      String summary,
      Map<String, Double> figures,
      List<String> keyValues) {
    return new Verdict.Holds(
        new Finding(
            severityAt(offendingRate),
            shard,
            namespace,
            null,
            summary,
            remedy,
            figures,
            keyValues,
            null));
  }
}
