package io.shardwatch.benchmarks.alerts;

import io.shardwatch.app.files.RateFile;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Scenario;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster whose shards follow recorded production rates, by the minute.
 *
 * @param load by shard and minute
 * @param tenants each is a part of its shard's load
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, but for a ramp's own copy.
record RateCluster(String name, double[][] load, List<Tenant> tenants, @Nullable Double capacity) {
  static final int DAY = 1440;

  /** The mean rate of every shard. */
  static final double MEAN = 400;

  /** A capacity is this many times a peak. */
  static final double HEADROOM = 1.2;

  /** A Monday's midnight. */
  private static final long START = Instant.parse("2026-03-02T00:00:00Z").getEpochSecond();

  record Tenant(int shard, double[] rates) {}

  /** Each shard takes a share of its own series, and the rest from the mean of all. */
  static double[][] blend(double[][] own, double share) {
    var load = new double[own.length][own[0].length];
    for (int minute = 0; minute < own[0].length; minute++) {
      double mean = 0;
      for (double[] series : own) {
        mean += series[minute] / own.length;
      }
      for (int shard = 0; shard < own.length; shard++) {
        load[shard][minute] = share * own[shard][minute] + (1 - share) * mean;
      }
    }
    return load;
  }

  /** One column of a public file, in which a rate holds until the next row. */
  static List<double[]> read(Path directory, String name) {
    RateSeries file = RateFile.read(directory.resolve(name + ".csv.gz"), note -> {});
    int minutes = (int) (file.step() / 60);
    return IntStream.range(0, file.shards().size())
        .mapToObj(
            column ->
                IntStream.range(0, file.rows().size() * minutes)
                    .mapToDouble(minute -> file.rows().get(minute / minutes).rates()[column])
                    .toArray())
        .toList();
  }

  int shards() {
    return load.length;
  }

  int minutes() {
    return load[0].length;
  }

  /** A copy of those minutes, with only those tenants. */
  RateCluster between(int from, int until, List<Tenant> kept) {
    return new RateCluster(
        name,
        Stream.of(load)
            .map(rates -> Arrays.copyOfRange(rates, from, until))
            .toArray(double[][]::new),
        kept.stream()
            .map(one -> new Tenant(one.shard, Arrays.copyOfRange(one.rates, from, until)))
            .toList(),
        capacity);
  }

  /** What shardwatch says of it, with default settings and from a minute on. */
  List<Alert> replay(boolean withTenants, int fromMinute) {
    List<Tenant> shown = withTenants ? tenants : List.of();
    List<double[]> columns =
        Stream.concat(Stream.of(load), shown.stream().map(Tenant::rates)).toList();
    var series =
        new RateSeries(
            IntStream.range(0, shards()).mapToObj(Scenario::shardName).toList(),
            IntStream.range(0, shown.size())
                .mapToObj(i -> new RateSeries.Part(Scenario.shardName(shown.get(i).shard), "t" + i))
                .toList(),
            IntStream.range(0, minutes())
                .mapToObj(
                    minute ->
                        new RateSeries.Row(
                            START + 60L * minute,
                            columns.stream().mapToDouble(rates -> rates[minute]).toArray()))
                .toList());
    return RateReplay.of(
            series,
            RuleSettings.DEFAULT.withCapacities(
                capacity == null ? Map.of() : Map.of(Capacities.EVERY_SHARD, capacity)),
            START + 60L * fromMinute)
        .alerts();
  }

  /** The minute that a second ends, or lies in. */
  static int minuteOf(long second) {
    return (int) Math.floorDiv(second - START - 1, 60);
  }
}
