package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.ShardLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * When the shards of a {@link RateCluster} really were at their lines, worked out without the
 * judge.
 */
final class Heat {
  private static final long LONG_SPELL_SECONDS = 600;

  /** A time at or above the line, without a break. */
  record Spell(String shard, long from, long until) {}

  /** By the start of each row, and then by shard, the rate as a share of the line. */
  private final TreeMap<Long, Map<String, Double>> pressures = new TreeMap<>();

  private final List<Spell> spells = new ArrayList<>();

  Heat(RateCluster cluster) {
    RateSeries series = cluster.series();
    ShardLimits limits = cluster.settings().shards();
    ClusterShape shape =
        ClusterShape.ofShards(Set.copyOf(series.shards()), shard -> 0, cluster.end());
    Map<String, Long> hotSince = new HashMap<>();
    for (RateSeries.Row row : series.rows()) {
      Map<String, Double> rates = new HashMap<>();
      for (int i = 0; i < row.rates().length; i++) {
        rates.put(series.shards().get(i), row.rates()[i]);
      }
      for (ShardLoad load : ShardLoad.of(shape, Rates.free(rates))) {
        double pressure = load.rate() / limits.hotLine(load);
        pressures
            .computeIfAbsent(row.second(), second -> new TreeMap<>())
            .put(load.shard(), pressure);
        if (pressure >= 1) {
          hotSince.putIfAbsent(load.shard(), row.second());
        } else if (hotSince.containsKey(load.shard())) {
          spells.add(new Spell(load.shard(), hotSince.remove(load.shard()), row.second()));
        }
      }
    }
    hotSince.forEach((shard, from) -> spells.add(new Spell(shard, from, cluster.end())));
  }

  /** Those of ten minutes and more. */
  List<Spell> longSpells() {
    return spells.stream().filter(spell -> spell.until - spell.from >= LONG_SPELL_SECONDS).toList();
  }

  boolean touches(String shard, long from, long until) {
    return spells.stream()
        .anyMatch(spell -> spell.shard.equals(shard) && spell.until > from && spell.from <= until);
  }

  List<Outcome.Warning> plainWarnings(long from) {
    var rules = new PlainRules();
    long start =
        Math.max(pressures.firstKey(), from - (long) PlainRules.FITTED_SLICES * Slices.SECONDS);
    for (long slice = start; slice < pressures.lastKey(); slice += Slices.SECONDS) {
      long now = slice + Slices.SECONDS;
      pressures
          .floorEntry(slice)
          .getValue()
          .forEach((shard, pressure) -> rules.add(now, shard, pressure));
    }
    return rules.warnings().stream().filter(warning -> warning.at() >= from).toList();
  }
}
