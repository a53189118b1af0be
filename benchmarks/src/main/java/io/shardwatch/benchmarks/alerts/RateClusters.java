package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.RateCluster.Part.HELD_OUT;
import static io.shardwatch.benchmarks.alerts.RateCluster.Part.TUNED_ON;

import io.shardwatch.app.files.RateFile;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.simulation.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes clusters of the public series in {@code testdata/rates}, none of which is by shard. */
final class RateClusters {
  private static final double HEADROOM = 1.2;
  private static final int TWEET_DAYS_TUNED_ON = 21;
  private static final int SHOP_DAYS_TUNED_ON = 70;

  /** Whole weeks, so that the stretches that stand for four shops share their weekends. */
  private static final int SHOP_STRETCH_DAYS = 42;

  /** Some days of one series, scaled to the mean rate. */
  @SuppressWarnings("ArrayRecordComponent") // Never changed.
  private record Stretch(long start, long step, double[] rates) {
    static Stretch of(RateSeries file, int column, int fromDay, int untilDay) {
      long step = file.step();
      List<RateSeries.Row> rows = file.rows();
      int from = (int) (fromDay * 86_400L / step);
      int until = (int) Math.min(rows.size(), untilDay * 86_400L / step);
      double[] rates =
          rows.subList(from, until).stream().mapToDouble(row -> row.rates()[column]).toArray();
      double scale = RateCluster.MEAN / Arrays.stream(rates).average().orElseThrow();
      return new Stretch(
          rows.get(from).second() / step * step,
          step,
          Arrays.stream(rates).map(rate -> scale * rate).toArray());
    }
  }

  private RateClusters() {}

  static List<RateCluster> readAll(Path directory) {
    RateSeries applications = read(directory, "mongodb-applications");
    RateSeries tweets = read(directory, "tweets");
    RateSeries shop = read(directory, "shop-api");
    int end = Integer.MAX_VALUE;
    List<Stretch> four = columns(applications, 0, 0, end);
    List<RateCluster> all = new ArrayList<>();
    all.add(tenants("applications, 40% their own", TUNED_ON, four, 0.4, true));
    all.add(tenants("applications, all their own", TUNED_ON, four, 1, false));
    all.add(
        tenants(
            "tweets 1 to 4, early",
            TUNED_ON,
            columns(tweets, 0, 0, TWEET_DAYS_TUNED_ON),
            0.2,
            true));
    for (int i = 0; i < four.size(); i++) {
      all.add(underCapacity("application " + (i + 1) + " under a capacity", TUNED_ON, four.get(i)));
    }
    all.add(
        tenants(
            "tweets 1 to 4, late",
            HELD_OUT,
            columns(tweets, 0, TWEET_DAYS_TUNED_ON, end),
            0.2,
            true));
    all.add(
        tenants(
            "tweets 3 to 6, late",
            HELD_OUT,
            columns(tweets, 2, TWEET_DAYS_TUNED_ON, end),
            0.2,
            true));
    List<Stretch> shops =
        IntStream.range(0, 4)
            .map(i -> SHOP_DAYS_TUNED_ON + i * SHOP_STRETCH_DAYS)
            .mapToObj(day -> Stretch.of(shop, 0, day, day + SHOP_STRETCH_DAYS))
            .toList();
    all.add(tenants("four stretches of the shop", HELD_OUT, shops, 0.4, true));
    for (int i = 0; i < shops.size(); i++) {
      all.add(
          underCapacity("shop, stretch " + (i + 1) + ", under a capacity", HELD_OUT, shops.get(i)));
    }
    return all;
  }

  private static RateSeries read(Path directory, String name) {
    return RateFile.read(directory.resolve(name + ".csv.gz"), note -> {});
  }

  private static List<Stretch> columns(RateSeries file, int first, int fromDay, int untilDay) {
    return IntStream.range(first, first + 4)
        .mapToObj(column -> Stretch.of(file, column, fromDay, untilDay))
        .toList();
  }

  /** Each shard takes a share of its own series, and the rest from the mean of all. */
  private static RateCluster tenants(
      String name, RateCluster.Part part, List<Stretch> stretches, double own, boolean calm) {
    return new RateCluster(name, part, seriesOf(stretches, own), null, calm);
  }

  /** Two shards follow one series, and never get hot. */
  private static RateCluster underCapacity(String name, RateCluster.Part part, Stretch stretch) {
    double peak = Arrays.stream(stretch.rates).max().orElseThrow();
    return new RateCluster(
        name, part, seriesOf(List.of(stretch, stretch), 1), HEADROOM * peak, true);
  }

  private static RateSeries seriesOf(List<Stretch> stretches, double own) {
    Stretch first = stretches.get(0);
    List<RateSeries.Row> rows = new ArrayList<>();
    for (int i = 0; i < first.rates.length; i++) {
      int row = i;
      double[] rates = stretches.stream().mapToDouble(stretch -> stretch.rates[row]).toArray();
      double shared = (1 - own) * Arrays.stream(rates).average().orElseThrow();
      rows.add(
          new RateSeries.Row(
              first.start + i * first.step,
              Arrays.stream(rates).map(rate -> own * rate + shared).toArray()));
    }
    return new RateSeries(
        IntStream.range(0, stretches.size()).mapToObj(Scenario::shardName).toList(), rows);
  }
}
