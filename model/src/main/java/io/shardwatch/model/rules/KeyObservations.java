package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.Growth;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Applies the key rules at the end of a step. */
public record KeyObservations(
    ClusterFacts facts, RuleSettings settings, Map<AlertKey, PriorAlert> priors) {
  public List<Observation> of(ProfiledKey profiled, Growth growth) {
    KeyRules key = profiled.rules();
    CatalogEntry.Layout layout = profiled.layout();
    String namespace = layout.namespace();
    var jumbo =
        new JumboRule(
            namespace,
            layout.pattern(),
            layout.storage(),
            facts.storedValuesOf(layout),
            position -> facts.routingOf(namespace).placement().shardAt(position),
            growth,
            facts.now());
    Function<Symptom, Measure> measure = was -> key.measure(was.kind());
    return List.of(
        observe(new AlertKey(AlertKind.HOT_KEY, namespace), key::hotKey, measure),
        observe(new AlertKey(AlertKind.MONOTONIC_KEY, namespace), key::monotonicKey, measure),
        observe(new AlertKey(AlertKind.LOW_CARDINALITY, namespace), key::lowCardinality, measure),
        observe(
            new AlertKey(AlertKind.JUMBO_FORECAST, namespace),
            strictness -> jumbo.judge(key, strictness),
            jumbo::measure));
  }

  /** For an alert on a collection that has no writes under its present key. */
  public Observation ofIdle(AlertKey key) {
    return observe(
        key,
        strictness -> Verdict.Not.TOO_FEW_WRITES,
        was -> new Measure.Idle(facts.ratesOf(Metric.WRITES, key.subject()).sum()));
  }

  private Observation observe(
      AlertKey key, Function<Strictness, Verdict> rule, Function<Symptom, Measure> measure) {
    PriorAlert prior = priors.getOrDefault(key, PriorAlert.NONE);
    Verdict verdict = rule.apply(prior.strictness());
    if (verdict instanceof Verdict.Holds holds) {
      return Observation.of(
          new Observation.Holds(
              new Finding(holds.severity(), holds.symptom(), null), false, Map.of()),
          settings,
          facts.now());
    }
    boolean tooSoon =
        verdict == Verdict.Not.TOO_FEW_WRITES
            && facts.watchedSeconds() < settings.keys().windowSeconds();
    if (tooSoon
        || verdict == Verdict.Not.UNKNOWN
        || facts.load().written().hasBlindSpot(key.subject())) {
      return Observation.unknown(key);
    }
    Finding firing = prior.firing();
    return new Observation.Lapses(
        key,
        (Verdict.Not) verdict,
        firing == null ? null : measure.apply(firing.symptom()),
        Map.of());
  }
}
