package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.Growth;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.Rates;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Profiles each sharded collection's key, follows the growth of its values, and applies the key
 * rules.
 */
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
   * Moves the key window on. It takes one collection at a time, so that only one window's sketches
   * are on the heap.
   *
   * @param quietKeysRest whether the last profile of a collection with few writes may stand for
   *     another step
   */
  List<Observation> observe(ClusterFacts facts, AlertSet before, boolean quietKeysRest) {
    long seconds = settings.keys().windowSeconds();
    windows
        .keys()
        .expire(
            facts.now(), before.collectionsBlamedSince(facts.now() - KeyWindows.PLANNED_SECONDS));
    Map<AlertKey, PriorAlert> priors = before.asPriors(settings.debounce());
    Map<String, Double> rates = new TreeMap<>();
    windows
        .keys()
        .namespaces()
        .forEach(namespace -> rates.put(namespace, facts.sketchedRateOf(namespace, seconds)));
    double averageShardRate = Rates.free(rates).sum() / Math.max(1, facts.shape().shards().size());
    List<AlertKey> alerts = priors.keySet().stream().filter(key -> key.kind().isOfKey()).toList();
    var quiet =
        new QuietKeys(
            settings, rates, alerts.stream().map(AlertKey::subject).collect(Collectors.toSet()));
    var rules = new KeyObservations(facts, settings, priors);
    List<Observation> observed = new ArrayList<>();
    Set<String> current = new HashSet<>();
    rates.forEach(
        (namespace, rate) -> {
          CatalogEntry.Layout layout = facts.layoutOf(namespace);
          if (layout != null
              && quietKeysRest
              && quiet.rests(namespace, facts.now())
              && isKnownToBeQuiet(layout, facts)) {
            current.add(namespace);
            grow(namespace, facts.sketchesOf(namespace, settings.keys().stepSeconds()), facts);
          } else if (layout != null) {
            KeyWindows.Sketches sketches = facts.sketchesOf(namespace, seconds);
            ProfiledKey.of(layout, sketches, rate, averageShardRate, facts, settings)
                .ifPresent(
                    key -> {
                      current.add(namespace);
                      windows.profiles().put(namespace, key.status());
                      windows
                          .zoning()
                          .measure(
                              layout,
                              facts.shape(),
                              sketches.after(facts.now() - facts.load().written().seconds()));
                      observed.addAll(rules.of(key, grow(namespace, sketches, facts)));
                    });
          }
        });
    alerts.stream()
        .filter(key -> !current.contains(key.subject()))
        .map(rules::ofIdle)
        .forEach(observed::add);
    for (String namespace : windows.profiles().keys("")) {
      if (!current.contains(namespace)) {
        windows.profiles().delete(namespace);
        windows.zoning().forget(namespace);
      }
    }
    windows.stored().keepOnly(rates.keySet());
    return observed;
  }

  void forget(String namespace) {
    growths.delete(namespace);
  }

  private boolean isKnownToBeQuiet(CatalogEntry.Layout layout, ClusterFacts facts) {
    KeyProfile last = facts.lastProfileOf(layout);
    return last != null && last.rate() < settings.keysOf(layout.namespace()).minRate();
  }

  private Growth grow(String namespace, KeyWindows.Sketches sketches, ClusterFacts facts) {
    long stepSeconds = settings.keys().stepSeconds();
    Growth growth =
        requireNonNullElse(growths.get(namespace), Growth.NONE)
            .resumedAt(facts.now() - facts.watchedSeconds());
    for (KeySketch step : sketches.after(facts.now() - stepSeconds).byEnd().values()) {
      growth = growth.plus(step, facts.now(), stepSeconds);
      growths.put(namespace, growth);
    }
    return growth;
  }
}
