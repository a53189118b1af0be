package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.load.ShardLoad;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies the shard rules in every metric, and picks the one metric that each alert names. */
public final class ShardObservations {
  /** Another metric takes over once it is this many times as far over its line. */
  private static final double CLEARLY_WORSE = 1.5;

  /** Windows a slice apart share most of their writes, so noise does not take one this low. */
  private static final double FADING = 0.95;

  private interface Rule {
    Verdict judge(Metric metric, ShardLoad load, Strictness strictness);
  }

  private final ClusterFacts facts;
  private final RuleSettings settings;
  private final Map<AlertKey, PriorAlert> priors;
  private final List<ShardHeat> shards;

  public ShardObservations(
      ClusterFacts facts, RuleSettings settings, Map<AlertKey, PriorAlert> priors) {
    this.facts = facts;
    this.settings = settings;
    this.priors = priors;
    ShardLimits limits = settings.shards();
    shards =
        facts.knowsCollections()
            ? ShardHeat.of(
                facts.shape(),
                facts.load(),
                facts.rates()::in,
                metric -> limits.in(metric).sizes(),
                metric -> limits.in(metric).minRate() / limits.hotRatio())
            : ShardLoad.of(facts.shape(), facts.rates().in(Metric.WRITES), limits.sizes()).stream()
                .map(ShardHeat::ofWrites)
                .toList();
  }

  /** Each shard's load beside its peers', as the rules see it. */
  public List<ShardHeat> shards() {
    return shards;
  }

  public List<Observation> ofHeat() {
    return observe(
        AlertKind.HOT_SHARD,
        (metric, load, strictness) ->
            new HotShardRule(settings.shards().in(metric)).judge(load, strictness));
  }

  public List<Observation> ofTrends(Map<Metric, ForecastRule> rules) {
    return observe(
        AlertKind.HOT_SHARD_FORECAST,
        (metric, load, strictness) ->
            requireNonNull(rules.get(metric))
                .judge(
                    load,
                    priorOf(AlertKey.hotShard(load.shard())).firing() != null,
                    priorOf(new AlertKey(AlertKind.HOT_SHARD_FORECAST, load.shard()))
                        .heldSince()
                        .containsKey(metric),
                    strictness));
  }

  /** Whether so many writes are missing that calm in the metric cannot be believed. */
  public boolean isBlindTo(Metric metric) {
    return metric != Metric.READS && facts.load().written().hasBlindSpot();
  }

  private List<Observation> observe(AlertKind kind, Rule rule) {
    List<Observation> observed = new ArrayList<>();
    shards.forEach(heat -> observed.add(observe(new AlertKey(kind, heat.shard()), heat, rule)));
    Verdict.Not whyGone = shards.isEmpty() ? Verdict.Not.UNKNOWN : Verdict.Not.CLEAR;
    for (AlertKey key : priors.keySet()) {
      if (key.kind() == kind && facts.shape().shard(key.subject()).isEmpty()) {
        observed.add(new Observation.Lapses(key, whyGone, null, Map.of()));
      }
    }
    return observed;
  }

  private Observation observe(AlertKey key, ShardHeat heat, Rule rule) {
    PriorAlert prior = priorOf(key);
    Metric named = prior.metric();
    Map<Metric, Verdict.Holds> holding = new EnumMap<>(Metric.class);
    Map<Metric, Long> heldSince = new EnumMap<>(Metric.class);
    Verdict.Not why = heat.loads().containsKey(named) ? Verdict.Not.CLEAR : Verdict.Not.UNKNOWN;
    for (Metric metric : Metric.values()) {
      Strictness strictness = metric == named ? prior.strictness() : Strictness.TO_FIRE;
      ShardLoad load = toJudge(heat, metric, strictness, holding.keySet());
      Verdict verdict = load == null ? null : rule.judge(metric, load, strictness);
      if (verdict instanceof Verdict.Holds holds) {
        holding.put(metric, holds);
        heldSince.put(metric, prior.heldSince().getOrDefault(metric, facts.now()));
      } else if (metric == named && verdict instanceof Verdict.Not not) {
        why = not;
      }
    }
    Optional<Observation.Holds> found =
        worst(holding, heldSince, prior).flatMap(holds -> explained(holds, heat, prior, heldSince));
    if (found.isPresent()) {
      return Observation.of(found.get(), settings, facts.now());
    }
    ShardLoad load = heat.loads().get(named);
    if (load == null || why == Verdict.Not.UNKNOWN || isBlindTo(named)) {
      return new Observation.Lapses(key, Verdict.Not.UNKNOWN, null, heldSince);
    }
    return new Observation.Lapses(
        key, why, new Measure.Load(settings.shards().in(named).reading(load)), heldSince);
  }

  /**
   * A metric that only follows from others is held to its capacity, and not to its peers. Null
   * where that leaves nothing to judge, or the metric is unknown.
   *
   * @param holding the metrics before it in which the rule holds
   */
  private @Nullable ShardLoad toJudge(
      ShardHeat heat, Metric metric, Strictness strictness, Set<Metric> holding) {
    ShardLoad load = heat.loads().get(metric);
    boolean follows =
        heat.follows(metric, strictness)
            || (metric == Metric.BUSY_TIME
                && !Collections.disjoint(holding, heat.behindBusyTime()));
    if (load == null || !follows) {
      return load;
    }
    return settings.shards().in(metric).capacityOf(heat.shard()) == null
        ? null
        : load.withoutPeers();
  }

  /**
   * A metric takes over a firing alert only once it has held for as long as it would need to fire,
   * so that noise neither renames nor prolongs one.
   */
  private Optional<Verdict.Holds> worst(
      Map<Metric, Verdict.Holds> holding, Map<Metric, Long> heldSince, PriorAlert prior) {
    Finding firing = prior.firing();
    Predicate<Verdict.Holds> isNamed = holds -> holds.symptom().metric() == prior.metric();
    List<Verdict.Holds> lasting =
        holding.values().stream()
            .filter(
                holds ->
                    (firing != null && isNamed.test(holds))
                        || facts.now() - requireNonNull(heldSince.get(holds.symptom().metric()))
                            >= settings.debounce().holdSeconds())
            .toList();
    return (lasting.isEmpty() && firing == null ? holding.values() : lasting)
        .stream()
            .max(
                Comparator.<Verdict.Holds, Severity>comparing(
                        holds ->
                            firing != null && isNamed.test(holds)
                                ? Collections.max(List.of(holds.severity(), firing.severity()))
                                : holds.severity())
                    .thenComparingDouble(
                        holds ->
                            ((Symptom.OfShard) holds.symptom()).reading().pressure()
                                * (isNamed.test(holds) ? CLEARLY_WORSE : 1)));
  }

  /** Empty if the shard window has no load to blame. */
  private Optional<Observation.Holds> explained(
      Verdict.Holds holds, ShardHeat heat, PriorAlert prior, Map<Metric, Long> heldSince) {
    var symptom = (Symptom.OfShard) holds.symptom();
    Finding before = prior.metric() == symptom.metric() ? prior.firing() : null;
    Cause earlier = before == null ? null : before.cause();
    boolean fading =
        before != null
            && before.lapse() == null
            && before.symptom() instanceof Symptom.HotShard was
            && symptom.reading().rate() < FADING * was.reading().rate();
    // As heat fades, any other collection may come to have the most excess.
    if (fading || !facts.knowsCollections()) {
      Origin origin = before == null ? null : before.origin();
      return Optional.of(
          new Observation.Holds(
              new Finding(holds.severity(), symptom, earlier, origin, null, null),
              fading,
              heldSince));
    }
    var diagnosis = new Diagnosis(facts, settings);
    return Optional.ofNullable(
            Excess.behind(symptom, facts, settings.shards().in(symptom.metric()).sizes()))
        .map(
            excess ->
                new Finding(
                    holds.severity(),
                    symptom,
                    diagnosis.causeOf(excess, symptom.metric(), heat, earlier),
                    diagnosis.originOf(excess, symptom.reading()),
                    null,
                    null))
        .map(finding -> new Observation.Holds(finding, false, heldSince));
  }

  private PriorAlert priorOf(AlertKey key) {
    return priors.getOrDefault(key, PriorAlert.NONE);
  }
}
