package io.shardwatch.model.engine;

import io.shardwatch.model.Labels;
import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.Tier;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The load of the busiest collections over time. Each bucket of each metric is one record, which is
 * written once and names its own busiest, so the cost does not grow with the collections.
 */
final class CollectionHistory {

  static final int BUSIEST = 30;

  private static final long KEPT_SECONDS = Duration.ofDays(31).toSeconds();

  /**
   * One bucket of one metric. NaN stands for a rate that is not known.
   *
   * @param rates by collection, in the order of the shards
   * @param others the rates of any collection that it does not name: zero, unless some were left
   *     out
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed.
  record Frame(List<String> shards, Map<String, float[]> rates, float[] others) {
    double rateOf(String namespace, String shard) {
      int index = shards.indexOf(shard);
      return index < 0 ? Double.NaN : rates.getOrDefault(namespace, others)[index];
    }

    /**
     * @param ratesOf gives a collection's rates. No collection has the empty name
     */
    static Frame ofBusiest(
        List<String> shards, Set<String> namespaces, Function<String, float[]> ratesOf) {
      record Ranked(String namespace, float[] rates, double highest) {}
      List<Ranked> active = new ArrayList<>();
      for (String namespace : namespaces) {
        float[] rates = ratesOf.apply(namespace);
        double highest = 0;
        for (float rate : rates) {
          highest = rate > highest ? rate : highest;
        }
        if (highest > 0) {
          active.add(new Ranked(namespace, rates, highest));
        }
      }
      active.sort(
          Comparator.comparingDouble(Ranked::highest).reversed().thenComparing(Ranked::namespace));
      Map<String, float[]> kept = new TreeMap<>();
      active.stream().limit(BUSIEST).forEach(one -> kept.put(one.namespace, one.rates));
      return new Frame(
          shards,
          kept,
          active.size() > BUSIEST ? each(shards, shard -> Double.NaN) : ratesOf.apply(""));
    }
  }

  private final Shelf<Frame> frames;

  CollectionHistory(Shelves shelves) {
    frames = shelves.open("collection-load", Frame.class);
  }

  /** Adds the minute that ends now. */
  void add(long now, Metric metric, Load load) {
    // Where too little of a shard's load is known, so is that of a collection that looks idle.
    Set<String> known = load.isBlindTo(metric) ? Set.of() : load.byShard(metric).keySet();
    Function<String, float[]> ratesOf =
        namespace -> {
          Map<String, Double> rates = load.byShard(metric, namespace);
          return each(
              load.shards(),
              shard -> known.contains(shard) ? rates.getOrDefault(shard, Double.NaN) : Double.NaN);
        };
    List<Tier> tiers = LoadHistory.EMPTY.tiers();
    put(
        metric,
        tiers.get(0),
        now,
        Frame.ofBusiest(load.shards(), load.busiest(metric, Math::max), ratesOf));
    for (int i = 1; i < tiers.size() && now % tiers.get(i).bucketSeconds() == 0; i++) {
      put(
          metric,
          tiers.get(i),
          now,
          meanOf(metric, tiers.get(i - 1), tiers.get(i), now, load.shards()));
    }
  }

  LoadSeries of(
      String namespace, Metric metric, List<LoadSeries.Bucket> buckets, List<String> shards) {
    Map<String, List<Double>> rates = new TreeMap<>();
    shards.forEach(shard -> rates.put(shard, new ArrayList<>()));
    for (LoadSeries.Bucket bucket : buckets) {
      Frame frame = frames.get(keyOf(metric, bucket.seconds(), bucket.end()));
      rates.forEach(
          (shard, lane) -> lane.add(frame == null ? Double.NaN : frame.rateOf(namespace, shard)));
    }
    Map<String, LoadSeries.Lane> lanes = new TreeMap<>();
    rates.forEach((shard, lane) -> lanes.put(shard, new LoadSeries.Lane(lane, List.of())));
    return new LoadSeries(metric, buckets, lanes);
  }

  private Frame meanOf(Metric metric, Tier fine, Tier coarse, long now, List<String> shards) {
    int width = (int) (coarse.bucketSeconds() / fine.bucketSeconds());
    List<Frame> parts =
        IntStream.range(0, width)
            .mapToObj(
                i ->
                    frames.get(keyOf(metric, fine.bucketSeconds(), now - i * fine.bucketSeconds())))
            .filter(Objects::nonNull)
            .toList();
    Set<String> namespaces = new HashSet<>();
    parts.forEach(part -> namespaces.addAll(part.rates.keySet()));
    return Frame.ofBusiest(
        shards,
        namespaces,
        namespace ->
            each(
                shards,
                shard -> {
                  var rates = new float[width];
                  for (int i = 0; i < width; i++) {
                    rates[i] =
                        i < parts.size()
                            ? (float) parts.get(i).rateOf(namespace, shard)
                            : Float.NaN;
                  }
                  return Tier.mean(rates, 0, width);
                }));
  }

  private void put(Metric metric, Tier tier, long now, Frame frame) {
    long seconds = tier.bucketSeconds();
    frames.put(keyOf(metric, seconds, now), frame);
    // Two for each that comes, which in time also clears those that expired during a gap.
    String oldest = keyOf(metric, seconds, now - Math.min(KEPT_SECONDS, tier.span()));
    frames.keys(prefixOf(metric, seconds), 2).stream()
        .filter(key -> key.compareTo(oldest) <= 0)
        .forEach(frames::delete);
  }

  private static float[] each(List<String> shards, ToDoubleFunction<String> rate) {
    var rates = new float[shards.size()];
    for (int i = 0; i < rates.length; i++) {
      rates[i] = (float) rate.applyAsDouble(shards.get(i));
    }
    return rates;
  }

  private static String keyOf(Metric metric, long seconds, long end) {
    return prefixOf(metric, seconds) + Slices.key(Math.max(0, end));
  }

  private static String prefixOf(Metric metric, long seconds) {
    return Labels.of(metric) + '/' + seconds + '/';
  }
}
