package io.shardwatch.model.judge;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.AlertBook;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.rules.ClusterLoad;
import io.shardwatch.model.rules.Diagnosis;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.rules.KeyProfile;
import io.shardwatch.model.rules.KeyRules;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Profiles each sharded collection's key once a step, and applies the key rules. */
final class KeyJudge {
  private static final Map<AlertKind, BiFunction<KeyRules, Double, Verdict>> RULES =
      new EnumMap<>(
          Map.of(
              AlertKind.HOT_KEY,
              KeyRules::hotKey,
              AlertKind.MONOTONIC_KEY,
              KeyRules::monotonicKey,
              AlertKind.LOW_CARDINALITY,
              KeyRules::lowCardinality));

  private final KeyLimits limits;
  private final Catalog catalog;
  private final KeyWindows windows;
  private final AlertBook alerts;
  private final Shelf<Status.Key> profiles;

  KeyJudge(
      KeyLimits limits, Catalog catalog, KeyWindows windows, AlertBook alerts, Shelves shelves) {
    this.limits = limits;
    this.catalog = catalog;
    this.windows = windows;
    this.alerts = alerts;
    this.profiles = shelves.openMirrored("profile", Status.Key.class);
  }

  void judge(long now, ClusterShape shape, ClusterLoad recent) {
    if (now % limits.stepSeconds() != 0) {
      return;
    }
    Map<String, KeyRules> rules = profile(now, shape);
    RULES.forEach(
        (kind, rule) -> {
          Set<String> subjects = new TreeSet<>(rules.keySet());
          subjects.addAll(alerts.subjects(kind));
          for (String namespace : subjects) {
            KeyRules key = rules.get(namespace);
            alerts.observe(
                kind,
                namespace,
                now,
                scale -> {
                  Verdict verdict =
                      key == null ? Verdict.Not.TOO_FEW_WRITES : rule.apply(key, scale);
                  return verdict instanceof Verdict.Not && recent.hasBlindSpot(namespace)
                      ? Verdict.Not.UNKNOWN
                      : verdict;
                });
          }
        });
  }

  Map<String, KeyRules> profile(long now, ClusterShape shape) {
    windows.expire(now);
    Map<String, KeyProfile> profiled = new TreeMap<>();
    double clusterRate = 0;
    for (String namespace : windows.namespaces()) {
      KeyWindows.Window window = windows.window(namespace, now, limits.windowSeconds());
      clusterRate += window.rate();
      if (!window.sketches().isEmpty()) {
        profiled.put(namespace, KeyProfile.of(window.sketches(), window.rate()));
      }
    }
    profiles.keys("").stream()
        .filter(namespace -> !profiled.containsKey(namespace))
        .forEach(profiles::delete);
    double averageShardRate = clusterRate / Math.max(1, shape.shards().size());
    Map<String, KeyRules> rules = new TreeMap<>();
    profiled.forEach(
        (namespace, profile) -> {
          var key =
              new KeyRules(
                  limits,
                  namespace,
                  profile,
                  shardsAvailable(namespace, now, shape),
                  averageShardRate);
          rules.put(namespace, key);
          profiles.put(
              namespace,
              new Status.Key(
                  namespace, profile, key.hasEnoughWrites(1), profile.direction(key.maxShare())));
        });
    return rules;
  }

  /** Reads the cause of an excess from the collection's last {@code seconds} of writes. */
  Diagnosis diagnose(
      String shard, String namespace, double excess, long now, long seconds, ClusterShape shape) {
    KeyWindows.Window recent = windows.window(namespace, now, seconds);
    if (recent.sketches().isEmpty()) {
      CatalogEntry.Layout layout = catalog.layoutAt(namespace, ClusterTime.of(now, 0));
      return layout != null && layout.sharded()
          ? Diagnosis.hotRange(namespace)
          : Diagnosis.unsharded(namespace);
    }
    int shards = shardsAvailable(namespace, now, shape);
    KeyProfile profile = KeyProfile.of(recent.sketches(), recent.rate());
    Status.Key stored = profiles.get(namespace);
    KeyProfile longer =
        stored == null || !stored.profile().pattern().equals(profile.pattern())
            ? profile
            : stored.profile();
    return Diagnosis.ofKey(
        shard,
        excess,
        new KeyRules(limits, namespace, profile, shards, 0),
        new KeyRules(limits, namespace, longer, shards, 0));
  }

  List<Status.Key> statuses() {
    return profiles.values("");
  }

  private int shardsAvailable(String namespace, long now, ClusterShape shape) {
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, ClusterTime.of(now, 0));
    return layout == null ? Math.max(1, shape.shards().size()) : shape.shardsAvailableTo(layout);
  }
}
