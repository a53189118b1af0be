package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.Growth;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.facts.window.KeyWindows;
import io.shardwatch.model.facts.window.Windows;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.KeyObservations;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.PriorAlert;
import io.shardwatch.model.rules.ProfiledKey;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Moves the key window on, and applies the key rules to each collection whose turn it is. */
final class KeyObserver {
  private final RuleSettings settings;
  private final Windows windows;
  private final Shelf<Growth> growths;

  KeyObserver(RuleSettings settings, Windows windows, Shelves shelves) {
    this.settings = settings;
    this.windows = windows;
    growths = shelves.open("growth", Growth.class);
  }

  /**
   * It takes one collection at a time, so that only one window's sketches are on the heap.
   *
   * @param inTurns false to profile every collection
   */
  List<Observation> observe(ClusterFacts facts, AlertSet before, boolean inTurns) {
    Map<AlertKey, PriorAlert> priors = before.asPriors(settings.debounce());
    List<AlertKey> alerts = priors.keySet().stream().filter(key -> key.kind().isOfKey()).toList();
    Set<String> alerting = alerts.stream().map(AlertKey::subject).collect(Collectors.toSet());
    Map<String, Double> rates = windows.keys().rates(facts.now());
    var turns =
        new KeyTurns(
            settings,
            rates,
            namespace ->
                !inTurns
                    || alerting.contains(namespace)
                    || !facts.zonesOf(namespace).equals(ZoneShares.NONE));
    var step =
        new Step(
            facts,
            new KeyObservations(facts, settings, priors),
            Rates.free(rates).sum() / Math.max(1, facts.shape().shards().size()));
    List<Observation> observed = new ArrayList<>();
    Set<String> current = new HashSet<>();
    for (String namespace : rates.keySet()) {
      CatalogEntry.Layout layout = facts.layoutOf(namespace);
      if (layout != null && turns.rests(namespace, facts.now())) {
        current.add(namespace);
      } else if (layout != null) {
        List<Observation> seen = observe(layout, turns.lookBackSeconds(namespace), step);
        observed.addAll(seen);
        if (!seen.isEmpty()) {
          current.add(namespace);
        }
      }
    }
    alerts.stream()
        .filter(key -> !current.contains(key.subject()))
        .map(step.rules::ofIdle)
        .forEach(observed::add);
    for (String namespace : windows.profiles().keys("")) {
      if (!current.contains(namespace)) {
        windows.profiles().delete(namespace);
        windows.zoning().forget(namespace);
      }
    }
    windows.stored().keepOnly(rates.keySet());
    windows
        .keys()
        .expire(
            facts.now() - turns.lookBackSeconds(),
            before.collectionsBlamedSince(facts.now() - KeyWindows.PLANNED_SECONDS));
    return observed;
  }

  void forget(String namespace) {
    growths.delete(namespace);
  }

  /** What is the same for all collections at the end of a step. */
  private record Step(ClusterFacts facts, KeyObservations rules, double averageShardRate) {}

  /** Empty without writes under the collection's present key. */
  private List<Observation> observe(CatalogEntry.Layout layout, long lookBackSeconds, Step step) {
    ClusterFacts facts = step.facts;
    KeyWindows.Sketches sketches =
        facts.sketchesOf(layout.namespace(), settings.keys().windowSeconds());
    ProfiledKey key = profile(layout, sketches, facts.now(), step).orElse(null);
    if (key == null) {
      return List.of();
    }
    NavigableMap<Long, Growth> growth = grow(layout.namespace(), sketches, facts);
    List<Observation> seen = step.rules.of(key, growth.lastEntry().getValue());
    Map<AlertKey, Long> since = heldSince(layout, holdingIn(seen), lookBackSeconds, growth, step);
    windows.profiles().put(layout.namespace(), key.status());
    windows
        .zoning()
        .measure(
            layout, facts.shape(), sketches.after(facts.now() - facts.load().written().seconds()));
    return seen.stream()
        .map(
            one ->
                one instanceof Observation.Holds holds && since.containsKey(one.key())
                    ? new Observation.Holds(
                        holds.finding(), false, Map.of(Metric.WRITES, since.get(one.key())))
                    : one)
        .toList();
  }

  /** Of the rules that hold now, those that held at earlier steps too, with the first of these. */
  private Map<AlertKey, Long> heldSince(
      CatalogEntry.Layout layout,
      Set<AlertKey> holding,
      long lookBackSeconds,
      NavigableMap<Long, Growth> growth,
      Step step) {
    long now = step.facts.now();
    long stepSeconds = settings.keys().stepSeconds();
    Map<AlertKey, Long> since = new HashMap<>();
    for (long end = now - stepSeconds;
        end >= now - lookBackSeconds && !holding.isEmpty();
        end -= stepSeconds) {
      long at = end;
      KeyWindows.Sketches sketches =
          windows
              .keys()
              .sketches(layout.namespace(), at, settings.keys().windowSeconds())
              .until(at);
      Growth then = requireNonNull(growth.floorEntry(at)).getValue();
      holding.retainAll(
          profile(layout, sketches, at, step)
              .map(key -> holdingIn(step.rules.of(key, then)))
              .orElse(Set.of()));
      holding.forEach(key -> since.put(key, at));
    }
    return since;
  }

  private Optional<ProfiledKey> profile(
      CatalogEntry.Layout layout, KeyWindows.Sketches sketches, long end, Step step) {
    double rate = windows.keys().rate(layout.namespace(), end, settings.keys().windowSeconds());
    return ProfiledKey.of(layout, sketches, rate, step.averageShardRate, step.facts, settings);
  }

  private static Set<AlertKey> holdingIn(List<Observation> seen) {
    return seen.stream()
        .filter(Observation.Holds.class::isInstance)
        .map(Observation::key)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Adds the steps that are new, and gives the growth before them and after each, by its end. */
  private NavigableMap<Long, Growth> grow(
      String namespace, KeyWindows.Sketches sketches, ClusterFacts facts) {
    Growth growth =
        requireNonNullElse(growths.get(namespace), Growth.NONE)
            .resumedAt(facts.now() - facts.watchedSeconds());
    NavigableMap<Long, Growth> byEnd = new TreeMap<>(Map.of(0L, growth));
    for (Map.Entry<Long, KeySketch> step : sketches.after(growth.updatedAt()).byEnd().entrySet()) {
      long end = Math.min(facts.now(), step.getKey());
      growth = growth.plus(step.getValue(), end, settings.keys().stepSeconds());
      byEnd.put(end, growth);
    }
    if (byEnd.size() > 1) {
      growths.put(namespace, growth);
    }
    return byEnd;
  }
}
