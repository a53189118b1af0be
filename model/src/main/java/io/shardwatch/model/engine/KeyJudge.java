package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.Precedents;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.trend.Precedent;
import io.shardwatch.model.facts.trend.Trend;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Diagnosis;
import io.shardwatch.model.rules.Excess;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.JumboRule;
import io.shardwatch.model.rules.KeyRules;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.Growth;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Profiles each sharded collection's key once a step, and applies the key rules. */
final class KeyJudge {
  private static final List<AlertKind> KINDS =
      List.of(
          AlertKind.HOT_KEY,
          AlertKind.MONOTONIC_KEY,
          AlertKind.LOW_CARDINALITY,
          AlertKind.JUMBO_FORECAST);

  /** A key that has been profiled, and the window that it was read from. */
  record Profiled(KeyRules rules, CatalogEntry.Layout layout, KeyWindows.Sketches sketches) {}

  private final RuleSettings settings;
  private final Catalog catalog;
  private final KeyWindows windows;
  private final Zoning zoning;
  private final StoredDigests stored;
  private final Incidents incidents;
  private final Shelf<Status.Key> profiles;
  private final Shelf<Growth> growths;

  KeyJudge(
      RuleSettings settings,
      Catalog catalog,
      KeyWindows windows,
      Zoning zoning,
      Incidents incidents,
      Shelves shelves) {
    this.settings = settings;
    this.catalog = catalog;
    this.windows = windows;
    this.zoning = zoning;
    this.stored = new StoredDigests(catalog);
    this.incidents = incidents;
    this.profiles = shelves.openMirrored("profile", Status.Key.class);
    this.growths = shelves.open("growth", Growth.class);
  }

  void judge(Moment moment) {
    if (moment.now() % settings.keys().stepSeconds() != 0) {
      return;
    }
    Set<String> unjudged = new TreeSet<>();
    KINDS.forEach(kind -> unjudged.addAll(incidents.subjects(kind)));
    Map<String, Double> rates = ratesAt(moment);
    var quiet = new QuietKeys(settings, rates, unjudged);
    profile(
        moment,
        rates,
        namespace -> quiet.rests(namespace, moment.now()),
        profiled -> {
          KeyRules key = profiled.rules;
          String namespace = key.namespace();
          unjudged.remove(namespace);
          observe(
              AlertKind.HOT_KEY, namespace, moment, key::hotKey, was -> key.measure(was.kind()));
          observe(
              AlertKind.MONOTONIC_KEY,
              namespace,
              moment,
              key::monotonicKey,
              was -> key.measure(was.kind()));
          observe(
              AlertKind.LOW_CARDINALITY,
              namespace,
              moment,
              key::lowCardinality,
              was -> key.measure(was.kind()));
          JumboRule jumbo = jumboRuleOn(profiled, moment);
          observe(
              AlertKind.JUMBO_FORECAST,
              namespace,
              moment,
              strictness -> jumbo.judge(key, strictness),
              jumbo::measure);
        });
    for (String namespace : unjudged) {
      var idle = new Measure.Idle(Rates.free(moment.load().ratesOf(namespace)).sum());
      KINDS.forEach(
          kind ->
              observe(
                  kind, namespace, moment, strictness -> Verdict.Not.TOO_FEW_WRITES, was -> idle));
    }
  }

  /** Brings every profile up to date, and applies no rule. */
  void profileAll(Moment moment) {
    profile(moment, ratesAt(moment), namespace -> false, profiled -> {});
  }

  /** Moves the key window on, and gives the writes per second of each collection in it. */
  private Map<String, Double> ratesAt(Moment moment) {
    windows.expire(moment.now());
    Map<String, Double> rates = new TreeMap<>();
    for (String namespace : windows.namespaces()) {
      rates.put(namespace, windows.rate(namespace, moment.now(), settings.keys().windowSeconds()));
    }
    return rates;
  }

  /**
   * One collection at a time, so that only one window's sketches are on the heap.
   *
   * @param rests whether a collection's last profile may stand for another step
   */
  private void profile(
      Moment moment, Map<String, Double> rates, Predicate<String> rests, Consumer<Profiled> then) {
    long seconds = settings.keys().windowSeconds();
    double averageShardRate =
        rates.values().stream().mapToDouble(Double::doubleValue).sum()
            / Math.max(1, moment.shape().shards().size());
    Set<String> stale = new TreeSet<>(profiles.keys(""));
    for (Map.Entry<String, Double> collection : rates.entrySet()) {
      String namespace = collection.getKey();
      CatalogEntry.Layout layout = catalog.layoutAt(namespace, moment.time());
      if (layout == null || !layout.sharded()) {
        continue;
      }
      if (rests.test(namespace) && isKnownToBeQuiet(layout)) {
        stale.remove(namespace);
        grow(
            namespace,
            windows.sketches(namespace, moment.now(), settings.keys().stepSeconds()),
            moment.now());
        continue;
      }
      KeyWindows.Sketches sketches = windows.sketches(namespace, moment.now(), seconds);
      List<KeySketch> steps = underPresentKey(layout, sketches.all());
      if (!steps.isEmpty()) {
        KeyEvidence evidence = KeyEvidence.tracked(steps);
        Trend trend = trendOf(evidence, layout, moment);
        KeyRules key =
            rulesOn(
                evidence.profile(collection.getValue(), trend),
                trend.passingValues(),
                layout,
                moment,
                averageShardRate);
        stale.remove(namespace);
        profiles.put(
            namespace,
            new Status.Key(
                namespace,
                key.profile(),
                key.hasEnoughWrites(Strictness.TO_FIRE),
                trend.direction(evidence.source().inserts(), key.maxShare())));
        zoning.measure(
            layout,
            moment.shape(),
            () -> underPresentKey(layout, sketches.after(moment.now() - moment.load().seconds())));
        then.accept(new Profiled(key, layout, sketches));
      }
    }
    stale.forEach(profiles::delete);
    stale.forEach(zoning::forget);
    stored.keepOnly(rates.keySet());
  }

  /** Reads the cause of an excess from the writes of the shard window. */
  Cause diagnose(Excess excess, Moment moment) {
    String namespace = excess.namespace();
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, moment.time());
    if (layout == null || !layout.sharded()) {
      return new Cause.Unsharded(namespace);
    }
    long seconds = moment.load().seconds();
    List<KeySketch> steps =
        underPresentKey(layout, windows.sketches(namespace, moment.now(), seconds).all());
    if (steps.isEmpty()) {
      return new Cause.HotRange(namespace);
    }
    KeyEvidence evidence = KeyEvidence.tracked(steps);
    Trend trend = trendOf(evidence, layout, moment);
    KeyRules recent =
        rulesOn(
            evidence.profile(windows.rate(namespace, moment.now(), seconds), trend),
            trend.passingValues(),
            layout,
            moment,
            0);
    KeyProfile longer = lastProfileOf(layout);
    return new Diagnosis(
            evidence,
            recent,
            longer == null ? recent : rulesOn(longer, Set.of(), layout, moment, 0))
        .causeOf(excess);
  }

  void forget(String namespace) {
    growths.delete(namespace);
  }

  List<Status.Key> statuses() {
    return profiles.values("");
  }

  /** None unless the collection has had writes under its present key. */
  private static List<KeySketch> underPresentKey(
      CatalogEntry.Layout layout, List<KeySketch> sketches) {
    List<KeySketch> steps = KeySketch.ofNewestKey(sketches);
    return steps.isEmpty()
            || !steps.get(0).pattern().equals(layout.pattern())
            || layout.since().isAfter(steps.get(0).since())
        ? List.of()
        : steps;
  }

  private Trend trendOf(KeyEvidence evidence, CatalogEntry.Layout layout, Moment moment) {
    int shards = moment.shape().shardsAvailableTo(layout);
    double limit = settings.keysOf(layout.namespace()).maxShare(shards);
    KeyProfile last = lastProfileOf(layout);
    Precedent precedent =
        Precedents.of(last == null ? null : last.inserts().edge())
            .or(Precedents.of(() -> catalog.sampleOf(layout.namespace()), limit));
    return evidence.trend(limit, precedent).asPlacedOn(shards);
  }

  private boolean isKnownToBeQuiet(CatalogEntry.Layout layout) {
    KeyProfile last = lastProfileOf(layout);
    return last != null && last.rate() < settings.keysOf(layout.namespace()).minRate();
  }

  /** Null if it was of another key. */
  private @Nullable KeyProfile lastProfileOf(CatalogEntry.Layout layout) {
    Status.Key last = profiles.get(layout.namespace());
    return last != null && last.profile().pattern().equals(layout.pattern())
        ? last.profile()
        : null;
  }

  private KeyRules rulesOn(
      KeyProfile profile,
      Set<KeyValue> passing,
      CatalogEntry.Layout layout,
      Moment moment,
      double averageShardRate) {
    return new KeyRules(
        settings.keysOf(layout.namespace()),
        layout.namespace(),
        profile,
        moment.shape().shardsAvailableTo(layout),
        averageShardRate,
        passing,
        Optional.ofNullable(stored.of(layout)).map(StoredValues::distinct).orElse(0));
  }

  private JumboRule jumboRuleOn(Profiled key, Moment moment) {
    CatalogEntry.Layout layout = key.layout;
    String namespace = layout.namespace();
    return new JumboRule(
        namespace,
        layout.pattern(),
        layout.storage(),
        stored.of(layout),
        position -> catalog.placementOf(namespace, moment.time()).shardAt(position),
        grow(namespace, key.sketches, moment.now()),
        moment.now());
  }

  private Growth grow(String namespace, KeyWindows.Sketches sketches, long now) {
    long stepSeconds = settings.keys().stepSeconds();
    Growth growth = requireNonNullElse(growths.get(namespace), Growth.NONE);
    for (KeySketch step : sketches.after(now - stepSeconds)) {
      growth = growth.plus(step, now, stepSeconds);
      growths.put(namespace, growth);
    }
    return growth;
  }

  private void observe(
      AlertKind kind,
      String namespace,
      Moment moment,
      Function<Strictness, Verdict> rule,
      Function<Symptom, @Nullable Measure> measure) {
    Verdict verdict = rule.apply(incidents.strictnessFor(kind, namespace));
    if (verdict instanceof Verdict.Holds holds) {
      incidents.holds(new Finding(holds.severity(), holds.symptom(), null), moment.now());
      return;
    }
    boolean tooSoon =
        verdict == Verdict.Not.TOO_FEW_WRITES
            && moment.watchedSeconds() < settings.keys().windowSeconds();
    incidents.lapses(
        kind,
        namespace,
        tooSoon || moment.load().hasBlindSpot(namespace)
            ? Verdict.Not.UNKNOWN
            : (Verdict.Not) verdict,
        measure,
        moment.now());
  }
}
