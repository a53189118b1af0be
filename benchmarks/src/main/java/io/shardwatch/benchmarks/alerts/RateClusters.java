package io.shardwatch.benchmarks.alerts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes clusters of the public series in {@code testdata/rates}, none of which is by shard. */
final class RateClusters {
  private static final int TWEET_DAYS_TUNED_ON = 21;
  private static final int SHOP_DAYS_TUNED_ON = 70;

  /** Whole weeks, so that the stretches that stand for four shops share their weekends. */
  private static final int SHOP_STRETCH_DAYS = 42;

  private static final int SHARDS = 4;
  private static final int WEEK = 7 * RateCluster.DAY;

  /** How much of a shard's load its own tenants make. */
  private static final List<Double> TENANT_SHARES = List.of(0.2, 0.35, 0.5);

  /** The deviation of the logarithm of the tenants' sizes. */
  private static final double SIZE_SPREAD = 0.7;

  private RateClusters() {}

  /** Applications and tweets, as shards' totals. */
  static List<RateCluster> totalsTunedOn(Path directory) {
    List<double[]> applications =
        days(RateCluster.read(directory, "mongodb-applications"), 0, Integer.MAX_VALUE);
    List<RateCluster> all = new ArrayList<>();
    all.add(blend("applications, 40% their own", applications, 0.4));
    all.add(blend("applications, all their own", applications, 1));
    all.add(
        blend(
            "tweets 1 to 4, early",
            days(RateCluster.read(directory, "tweets").subList(0, SHARDS), 0, TWEET_DAYS_TUNED_ON),
            0.2));
    all.addAll(underCapacities("application", applications));
    return all;
  }

  /** The later tweets and the shop. */
  static List<RateCluster> totalsHeldOut(Path directory) {
    List<double[]> tweets =
        days(RateCluster.read(directory, "tweets"), TWEET_DAYS_TUNED_ON, Integer.MAX_VALUE);
    List<double[]> shop = RateCluster.read(directory, "shop-api");
    List<double[]> shops =
        IntStream.range(0, SHARDS)
            .map(i -> SHOP_DAYS_TUNED_ON + i * SHOP_STRETCH_DAYS)
            .mapToObj(day -> days(shop, day, day + SHOP_STRETCH_DAYS).get(0))
            .toList();
    List<RateCluster> all = new ArrayList<>();
    all.add(blend("tweets 1 to 4, late", tweets.subList(0, SHARDS), 0.2));
    all.add(blend("tweets 3 to 6, late", tweets.subList(2, 2 + SHARDS), 0.2));
    all.add(blend("four stretches of the shop", shops, 0.4));
    all.addAll(underCapacities("shop, stretch", shops));
    return all;
  }

  /** Each series of the files is a tenant, of a random size and on a random shard. */
  static List<RateCluster> ofTenants(Path directory, List<String> files, int count, long seed) {
    List<double[]> series =
        files.stream().flatMap(file -> RateCluster.read(directory, file).stream()).toList();
    var random = new Random(seed);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                ofTenants(
                    String.join(" and ", files) + ", cluster " + (i + 1),
                    series,
                    TENANT_SHARES.get(i % TENANT_SHARES.size()),
                    i % 2 == 1,
                    random))
        .toList();
  }

  private static RateCluster ofTenants(
      String name, List<double[]> series, double share, boolean limited, Random random) {
    List<double[]> shuffled = new ArrayList<>(series);
    Collections.shuffle(shuffled, random);
    double[] sizes =
        DoubleStream.generate(() -> Math.exp(SIZE_SPREAD * random.nextGaussian()))
            .limit(series.size())
            .toArray();
    var sums = new double[SHARDS];
    IntStream.range(0, sizes.length).forEach(i -> sums[i % SHARDS] += sizes[i]);
    var own = new double[SHARDS][series.get(0).length];
    List<RateCluster.Tenant> tenants = new ArrayList<>();
    for (int i = 0; i < sizes.length; i++) {
      double[] rates = shuffled.get(i);
      double[] home = own[i % SHARDS];
      // A tenant that hardly exists in the first week would otherwise dwarf the others later.
      double usual = Math.max(mean(rates, 0, WEEK), mean(rates, 0, rates.length) / 4);
      double scale = RateCluster.MEAN * sizes[i] / sums[i % SHARDS] / usual;
      Arrays.setAll(home, minute -> home[minute] + scale * rates[minute]);
      tenants.add(
          new RateCluster.Tenant(
              i % SHARDS, DoubleStream.of(rates).map(rate -> share * scale * rate).toArray()));
    }
    double[][] load = RateCluster.blend(own, share);
    double peak =
        Stream.of(load)
            .flatMapToDouble(
                rates ->
                    IntStream.range(0, WEEK / 10)
                        .mapToDouble(i -> mean(rates, 10 * i, 10 * i + 10)))
            .max()
            .orElseThrow();
    return new RateCluster(
        name, load, tenants, limited ? Double.valueOf(RateCluster.HEADROOM * peak) : null);
  }

  static double mean(double[] rates, int from, int until) {
    return Arrays.stream(rates, from, until).average().orElseThrow();
  }

  /** Those days of each series, scaled to the mean rate. */
  private static List<double[]> days(List<double[]> series, int from, int until) {
    return series.stream()
        .map(
            rates -> {
              int first = from * RateCluster.DAY;
              int end = (int) Math.min(rates.length, (long) until * RateCluster.DAY);
              double scale = RateCluster.MEAN / mean(rates, first, end);
              return Arrays.stream(rates, first, end).map(rate -> scale * rate).toArray();
            })
        .toList();
  }

  private static RateCluster blend(String name, List<double[]> series, double own) {
    return new RateCluster(
        name, RateCluster.blend(series.toArray(double[][]::new), own), List.of(), null);
  }

  /** Two shards follow each series, and never get hot. */
  private static List<RateCluster> underCapacities(String name, List<double[]> series) {
    return IntStream.range(0, series.size())
        .mapToObj(
            i ->
                new RateCluster(
                    name + " " + (i + 1) + " under a capacity",
                    new double[][] {series.get(i), series.get(i)},
                    List.of(),
                    RateCluster.HEADROOM * DoubleStream.of(series.get(i)).max().orElseThrow()))
        .toList();
  }
}
