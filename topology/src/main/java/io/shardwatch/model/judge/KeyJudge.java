package io.shardwatch.model.judge;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Limits;
import io.shardwatch.model.alert.AlertBook;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.alert.Remedy;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.forecast.Growth;
import io.shardwatch.model.remedy.Advisor;
import io.shardwatch.model.remedy.SampledWrite;
import io.shardwatch.model.remedy.UnshardedAdvisor;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.rules.Diagnosis;
import io.shardwatch.model.rules.JumboRule;
import io.shardwatch.model.rules.KeyProfile;
import io.shardwatch.model.rules.KeyRules;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.sketch.KeySketch;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Profiles each sharded collection's key once a step, and applies the key rules. */
final class KeyJudge {
  private static final List<AlertKind> KINDS =
      List.of(
          AlertKind.HOT_KEY,
          AlertKind.MONOTONIC_KEY,
          AlertKind.LOW_CARDINALITY,
          AlertKind.JUMBO_FORECAST);

  private final RuleSettings settings;
  private final Catalog catalog;
  private final KeyWindows windows;
  private final AlertBook alerts;
  private final Shelf<Status.Key> profiles;
  private final Shelf<Growth> growths;

  KeyJudge(
      RuleSettings settings,
      Catalog catalog,
      KeyWindows windows,
      AlertBook alerts,
      Shelves shelves) {
    this.settings = settings;
    this.catalog = catalog;
    this.windows = windows;
    this.alerts = alerts;
    this.profiles = shelves.openMirrored("profile", Status.Key.class);
    this.growths = shelves.open("growth", Growth.class);
  }

  void judge(Moment moment) {
    if (moment.now() % settings.keys().stepSeconds() != 0) {
      return;
    }
    Set<String> unjudged = new TreeSet<>();
    KINDS.forEach(kind -> unjudged.addAll(alerts.subjects(kind)));
    profile(
        moment,
        key -> {
          unjudged.remove(key.namespace());
          observe(AlertKind.HOT_KEY, key.namespace(), moment, key::hotKey);
          observe(AlertKind.MONOTONIC_KEY, key.namespace(), moment, key::monotonicKey);
          observe(AlertKind.LOW_CARDINALITY, key.namespace(), moment, key::lowCardinality);
          observe(
              AlertKind.JUMBO_FORECAST,
              key.namespace(),
              moment,
              new JumboRule(
                      key,
                      grow(key.namespace(), moment.now()),
                      key.advisor().layout().storage(),
                      moment.now())
                  ::judge);
        });
    unjudged.forEach(
        namespace ->
            KINDS.forEach(
                kind -> observe(kind, namespace, moment, scale -> Verdict.Not.TOO_FEW_WRITES)));
  }

  /** One collection at a time, so that only one window's sketches are on the heap. */
  void profile(Moment moment, Consumer<KeyRules> then) {
    long seconds = settings.keys().windowSeconds();
    windows.expire(moment.now());
    Map<String, Map<String, Double>> rates = new TreeMap<>();
    windows
        .namespaces()
        .forEach(
            namespace -> rates.put(namespace, windows.rates(namespace, moment.now(), seconds)));
    double averageShardRate =
        rates.values().stream().mapToDouble(KeyJudge::sum).sum()
            / Math.max(1, moment.shape().shards().size());
    Set<String> stale = new TreeSet<>(profiles.keys(""));
    for (Map.Entry<String, Map<String, Double>> collection : rates.entrySet()) {
      String namespace = collection.getKey();
      rulesOver(
              seconds,
              namespace,
              moment,
              sum(collection.getValue()),
              collection.getValue(),
              averageShardRate)
          .ifPresent(
              key -> {
                stale.remove(namespace);
                profiles.put(
                    namespace,
                    new Status.Key(
                        namespace,
                        key.profile(),
                        key.hasEnoughWrites(1),
                        key.profile().direction(key.maxShare())));
                then.accept(key);
              });
    }
    stale.forEach(profiles::delete);
  }

  /** Reads the cause of an excess from the writes of the shard window. */
  Diagnosis diagnose(Diagnosis.Excess excess, Moment moment) {
    String namespace = excess.namespace();
    if (namespace.equals(Limits.OTHER_COLLECTIONS)) {
      return Diagnosis.unsharded(
          namespace,
          Remedy.advice(
              "These collections are past the limit of those tracked by name. Split the cluster's"
                  + " databases among several monitors with --include to find them."));
    }
    Map<String, Double> shardRates = moment.load().ratesByShard();
    long seconds = moment.load().seconds();
    double rate = sum(windows.rates(namespace, moment.now(), seconds));
    KeyRules recent = rulesOver(seconds, namespace, moment, rate, shardRates, 0).orElse(null);
    if (recent != null) {
      Status.Key stored = profiles.get(namespace);

      return Diagnosis.ofKey(
          excess,
          recent,
          stored == null || !stored.profile().pattern().equals(recent.profile().pattern())
              ? recent
              : new KeyRules(
                  recent.limits(),
                  namespace,
                  stored.profile(),
                  recent.shards(),
                  0,
                  recent.advisor()));
    }
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, moment.time());
    return layout != null && layout.sharded()
        ? Diagnosis.hotRange(
            namespace,
            Remedy.advice(
                "Move part of its busy ranges to a cooler shard. The ranges follow as soon as its"
                    + " keys have been sampled."))
        : Diagnosis.unsharded(
            namespace,
            UnshardedAdvisor.of(
                namespace,
                moment.load().rateOf(namespace, excess.shard()),
                excess.shard(),
                shardRates,
                moment.shape()));
  }

  void forget(String namespace) {
    growths.delete(namespace);
  }

  List<Status.Key> statuses() {
    return profiles.values("");
  }

  /** Empty unless the collection is sharded, and has had writes under its present key. */
  private Optional<KeyRules> rulesOver(
      long seconds,
      String namespace,
      Moment moment,
      double rate,
      Map<String, Double> ratesToLevel,
      double averageShardRate) {
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, moment.time());
    if (layout == null || !layout.sharded()) {
      return Optional.empty();
    }
    List<KeySketch> steps =
        KeySketch.ofNewestKey(windows.sketches(namespace, moment.now(), seconds));
    if (steps.isEmpty()
        || !steps.get(0).pattern().equals(layout.pattern())
        || layout.since().isAfter(steps.get(0).since())) {
      return Optional.empty();
    }
    KeySketch merged = KeySketch.merge(steps);
    var advisor =
        new Advisor(
            layout,
            moment.shape(),
            ratesToLevel,
            SampledWrite.in(merged, rate),
            position -> catalog.ownedRangeAround(layout, position, moment.time()));
    return Optional.of(
        new KeyRules(
            settings.keysOf(namespace),
            namespace,
            KeyProfile.of(merged, steps, rate),
            moment.shape().shardsAvailableTo(layout),
            averageShardRate,
            advisor));
  }

  private Growth grow(String namespace, long now) {
    long stepSeconds = settings.keys().stepSeconds();
    Growth growth = requireNonNullElse(growths.get(namespace), Growth.NONE);
    for (KeySketch step : windows.sketches(namespace, now, stepSeconds)) {
      growth = growth.plus(step, now, stepSeconds);
      growths.put(namespace, growth);
    }
    return growth;
  }

  private void observe(AlertKind kind, String namespace, Moment moment, AlertBook.Rule rule) {
    alerts.observe(
        kind,
        namespace,
        moment.now(),
        scale -> {
          Verdict verdict = rule.judge(scale);
          boolean tooSoon =
              verdict == Verdict.Not.TOO_FEW_WRITES
                  && moment.watchedSeconds() < settings.keys().windowSeconds();
          return tooSoon
                  || (verdict instanceof Verdict.Not && moment.load().hasBlindSpot(namespace))
              ? Verdict.Not.UNKNOWN
              : settings.unlessMuted(kind, moment.now(), verdict);
        });
  }

  private static double sum(Map<String, Double> rates) {
    return rates.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
