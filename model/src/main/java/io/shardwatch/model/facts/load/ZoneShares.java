package io.shardwatch.model.facts.load;

import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How much of one collection's writes its zones tie down. The zones that plans create tie down
 * nothing here, so they never excuse a hot shard.
 *
 * @param byShard for each shard, the share of its writes that falls in each zone
 */
public record ZoneShares(Map<String, Map<String, Double>> byShard) {
  public static final ZoneShares NONE = new ZoneShares(Map.of());

  /** Without a sample, all writes on a shard of one of the zones are taken to be in that zone. */
  public static ZoneShares assumed(Storage storage, ClusterShape shape) {
    Set<String> zones =
        storage.ownZones().stream().map(ZoneRange::zone).collect(Collectors.toSet());
    Map<String, Map<String, Double>> byShard = new TreeMap<>();
    for (Shard shard : shape.shards()) {
      shard.zones().stream()
          .filter(zones::contains)
          .findFirst()
          .ifPresent(zone -> byShard.put(shard.id(), Map.of(zone, 1.0)));
    }
    return new ZoneShares(byShard);
  }

  /** These shares, with those of a sample for the shards that it has seen. */
  public ZoneShares correctedBy(Rates sampled) {
    Map<String, Map<String, Double>> corrected = new TreeMap<>(byShard);
    for (String shard : sampled.total().keySet()) {
      Map<String, Double> shares = new TreeMap<>();
      sampled
          .pinned()
          .forEach(
              (zone, rates) -> {
                if (rates.containsKey(shard)) {
                  shares.put(zone, rates.get(shard) / sampled.on(shard));
                }
              });
      corrected.put(shard, shares);
    }
    return new ZoneShares(corrected);
  }

  public void addTo(Rates.Builder sum, String shard, double rate) {
    double free = rate;
    for (Map.Entry<String, Double> zone : byShard.getOrDefault(shard, Map.of()).entrySet()) {
      sum.add(shard, zone.getKey(), rate * zone.getValue());
      free -= rate * zone.getValue();
    }
    sum.add(shard, null, free);
  }

  public Rates applyTo(Map<String, Double> rates) {
    var sum = new Rates.Builder();
    rates.forEach((shard, rate) -> addTo(sum, shard, rate));
    return sum.build();
  }
}
