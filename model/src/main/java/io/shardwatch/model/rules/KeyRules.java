package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The rules on a key, whether it is a collection's own or a candidate.
 *
 * @param shards N: how many shards the collection's data may use
 * @param averageShardRate an average shard's writes per second, over all collections
 * @param passing the values, or prefixes, that are busy only until the next takes over
 * @param storedValues at least this many values are stored
 */
public record KeyRules(
    KeyLimits limits,
    String namespace,
    KeyProfile profile,
    int shards,
    double averageShardRate,
    Set<KeyValue> passing,
    int storedValues) {
  /** New values have all but stopped when this few of all values are new. */
  private static final double MAX_NEW_VALUES = 0.1;

  public boolean hasEnoughWrites(Strictness strictness) {
    return profile.writes() >= limits.minWrites() * strictness.scale()
        && profile.rate() >= limits.minRate() * strictness.scale();
  }

  public Verdict hotKey(Strictness strictness) {
    return hasEnoughWrites(strictness)
        ? profile.wholeKey().top().stream()
            .map(value -> hotKey(value, strictness))
            .filter(Verdict.Holds.class::isInstance)
            .findFirst()
            .orElse(Verdict.Not.CLEAR)
        : Verdict.Not.TOO_FEW_WRITES;
  }

  public Verdict hotKey(KeyProfile.TopValue value, Strictness strictness) {
    if (value.share() < maxShare() * strictness.scale() || isOnlyInTurn(value)) {
      return Verdict.Not.CLEAR;
    }
    double rate = value.share() * profile.rate();
    return new Verdict.Holds(
        severityAt(rate),
        new Symptom.HotKey(
            namespace,
            profile.pattern(),
            value.key(),
            value.shard(),
            value.share(),
            maxShare(),
            rate,
            shards));
  }

  public Verdict monotonicKey(Strictness strictness) {
    if (!hasEnoughInserts(strictness)) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    Edge edge = profile.inserts().edge();
    if (edge == null || edge.share() < maxShare() * strictness.scale()) {
      return Verdict.Not.CLEAR;
    }
    double rate = edge.share() * profile.insertRate();
    return new Verdict.Holds(
        severityAt(rate),
        new Symptom.MovingEdge(namespace, profile.pattern(), edge, maxShare(), rate));
  }

  public Verdict lowCardinality(Strictness strictness) {
    if (!hasEnoughInserts(strictness)) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    KeyProfile.Inserts inserts = profile.inserts();
    double needed = limits.valuesPerShard() * shards;
    // One busy tenant does not make a key coarse that has many others stored.
    long values = Math.max(inserts.values(), storedValues);
    if (values * strictness.scale() >= needed || handOverRate() > 0) {
      return Verdict.Not.CLEAR;
    }
    if (inserts.newValues() == null) {
      return Verdict.Not.UNKNOWN;
    }
    if (inserts.newValues() * strictness.scale() > MAX_NEW_VALUES * inserts.values()) {
      return Verdict.Not.CLEAR;
    }
    return new Verdict.Holds(
        severityAt(profile.insertRate()),
        new Symptom.FewValues(
            namespace, profile.pattern(), values, needed, profile.insertRate(), shards));
  }

  /** What the rule of that kind goes by. */
  public Measure measure(AlertKind kind) {
    if (kind == AlertKind.HOT_KEY) {
      double share = profile.wholeKey().top().isEmpty() ? 0 : profile.heaviest().share();
      return new Measure.Share(share, share * profile.rate());
    }
    KeyProfile.Inserts inserts = profile.inserts();
    double rate = inserts.count() == 0 ? 0 : profile.insertRate();
    if (kind == AlertKind.LOW_CARDINALITY) {
      return new Measure.Values(Math.max(inserts.values(), storedValues), rate);
    }
    double share = inserts.edge() == null ? 0 : inserts.edge().share();
    return new Measure.Share(share, share * rate);
  }

  /** The same rules on a profile of another stretch of time. */
  KeyRules on(KeyProfile other) {
    return new KeyRules(limits, namespace, other, shards, averageShardRate, Set.of(), storedValues);
  }

  public double maxShare() {
    return limits.maxShare(shards);
  }

  Severity severityAt(double offendingRate) {
    return offendingRate >= limits.warningLoad() * averageShardRate
        ? Severity.WARNING
        : Severity.INFO;
  }

  /** The hand-over's own alert covers such a value, unless most of its writes are no inserts. */
  private boolean isOnlyInTurn(KeyProfile.TopValue value) {
    return 2 * handOverRate() > value.share() * profile.rate()
        && IntStream.rangeClosed(1, value.key().size())
            .mapToObj(value.key()::prefix)
            .anyMatch(passing::contains);
  }

  /** Zero unless a hand-over makes the key monotonic. */
  private double handOverRate() {
    return monotonicKey(Strictness.TO_FIRE) instanceof Verdict.Holds holds
            && holds.symptom() instanceof Symptom.MovingEdge moving
            && moving.edge().handsOver()
        ? moving.rate()
        : 0;
  }

  private boolean hasEnoughInserts(Strictness strictness) {
    return hasEnoughWrites(strictness)
        && profile.inserts().count() >= Direction.MIN_INSERTS * strictness.scale();
  }
}
