package io.shardwatch.benchmarks.alerts;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Load that grows on one shard of a {@link RateCluster} until that is hot. It is one tenant's,
 * where the cluster has tenants.
 *
 * @param cluster up to the first minute of the spell
 * @param start the ramp's first minute
 */
record Ramp(RateCluster cluster, int shard, int start, Shape shape) {
  private static final int DAY = RateCluster.DAY;

  /** More history than this only makes a run slower. */
  private static final int MAX_HISTORY = 14 * DAY;

  private static final int TRIES = 40;

  /** A curved ramp's slope grows by this factor. */
  private static final double GROWTH = 20;

  /**
   * @param minutes in which it takes up the shard's usual room
   * @param noisy whether it swings with its tenant's own load
   */
  record Shape(int minutes, boolean curved, boolean noisy) {
    /** Without tenants there are as many, but all straight and smooth. */
    static List<Shape> allFor(RateCluster cluster) {
      boolean varied = !cluster.tenants().isEmpty();
      return IntStream.of(60, 360, 2880)
          .boxed()
          .flatMap(
              minutes ->
                  IntStream.range(0, 4)
                      .mapToObj(i -> new Shape(minutes, varied && i >= 2, varied && i % 2 == 1)))
          .toList();
    }

    double shareAfter(int minute) {
      double way = (minute + 1.0) / minutes;
      return curved ? (Math.pow(GROWTH, way) - 1) / (GROWTH - 1) : way;
    }
  }

  /** At a random calm time. Empty if the cluster is hardly ever calm for that long. */
  static Optional<Ramp> on(RateCluster cluster, List<Heat> heats, Shape shape, long seed) {
    var random = new SplittableRandom(seed);
    int latest = cluster.minutes() - 2 * shape.minutes;
    return Stream.generate(
            () -> tryOn(cluster, heats, shape, random.nextInt(3 * DAY, latest), random))
        .limit(TRIES)
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<Ramp> tryOn(
      RateCluster calm, List<Heat> heats, Shape shape, int start, SplittableRandom random) {
    int shard = random.nextInt(calm.shards());
    Heat heat = heats.get(shard);
    int end = start + 2 * shape.minutes;
    if (heat.hasSpell(start - Heat.HORIZON, end)) {
      return Optional.empty();
    }
    int from = Math.max(0, start - MAX_HISTORY) / DAY * DAY;
    int at = start - from;
    // The other shards' tenants say nothing of this one.
    RateCluster grown =
        calm.between(
            from, end, calm.tenants().stream().filter(one -> one.shard() == shard).toList());
    double[] tenant =
        grown.tenants().isEmpty()
            ? grown.load()[shard].clone()
            : grown.tenants().get(random.nextInt(grown.tenants().size())).rates();
    double usual = RateClusters.mean(tenant, at - DAY, at);
    if (usual < 1) {
      return Optional.empty();
    }
    double room =
        Scores.quantile(0.5, IntStream.range(start - DAY, start).mapToDouble(heat::roomAt));
    for (int minute = at; minute < tenant.length; minute++) {
      double extra =
          room * shape.shareAfter(minute - at) * (shape.noisy ? tenant[minute] / usual : 1);
      tenant[minute] += extra;
      grown.load()[shard][minute] += extra;
    }
    int hot = new Heat(grown, shard).nextSpell(at);
    // Heat that comes sooner is a spike's, and not the ramp's.
    return hot - at < shape.minutes / 3
        ? Optional.empty()
        : Optional.of(new Ramp(grown.between(0, hot, grown.tenants()), shard, at, shape));
  }

  /** The share of its time that was left at the first minute of warning; 0 without one. */
  double leadOf(BitSet warned) {
    int first = warned.nextSetBit(start);
    return first < 0 ? 0 : Math.max(0, 1 - (first + 1.0 - start) / (cluster.minutes() - start));
  }
}
