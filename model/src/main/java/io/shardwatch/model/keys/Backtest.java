package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.summary.sketch.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Predicts how evenly a key can spread the writes. The ranges are judged on writes that they were
 * not cut on, so that a rising key scores as it behaves.
 *
 * @param rows how many writes were really sampled
 * @param cutFields how many of the key's first fields a bound may name
 * @param heads by draw, where the like of a write on a moving edge would go now
 */
record Backtest(
    CollectionEvidence collection,
    KeyPattern key,
    List<ZoneRange> zones,
    int rows,
    Map<Long, Row> heads,
    int cutFields) {
  static final int MIN_ROWS = 500;
  private static final double CLEARLY_BETTER = 0.05;

  /** Chance rarely gives a squared difference of more than this multiple of its mean. */
  private static final double CHANCE_MARGIN = 3;

  /** With two shards, one time in a thousand. Each further shard evens chance out. */
  private static final double RARE_ON_TWO_SHARDS = 11;

  Backtest(
      CollectionEvidence collection,
      KeyPattern key,
      int rows,
      Map<Long, Row> heads,
      int cutFields) {
    this(collection, key, Zones.under(key, collection).orElse(List.of()), rows, heads, cutFields);
  }

  /**
   * If the load has shifted, a cut of the early writes fails under any ranged key, though a new cut
   * would do. So this goes on to the later half, and so on, while that predicts clearly better. A
   * moving edge fails at every scale.
   */
  Trial.Prediction predict(List<Point> sample, double shareOfWrites) {
    Trial.Prediction whole = cutEarlierRouteLater(sample, shareOfWrites);
    boolean even = whole.busiestShare() < whole.leastPossibleShare() + CLEARLY_BETTER;
    if (even || shareOfWrites / 2 * rows < MIN_ROWS) {
      return whole;
    }
    Trial.Prediction lately = predict(Point.latest(sample, 0.5), shareOfWrites / 2);
    return lately.busiestShare() < whole.busiestShare() - CLEARLY_BETTER ? lately : whole;
  }

  private Trial.Prediction cutEarlierRouteLater(List<Point> sample, double shareOfWrites) {
    List<String> shards = collection.shards();
    List<Point> later = Point.latest(sample, 0.5);
    Placement planned = cut(sample);
    Placement tried = cut(sample.subList(0, sample.size() - later.size()));
    Function<ToDoubleFunction<Point>, Map<String, Double>> shares =
        weight ->
            withoutNoise(
                Point.shares(later, point -> tried.shardAt(presentPosition(point)), shards, weight),
                Point.shares(sample, point -> planned.shardAt(point.position()), shards, weight),
                shareOfWrites * rows);
    Map<String, Double> writeShares = shares.apply(Point::writes);
    return new Trial.Prediction(
        writeShares,
        shares.apply(Point::insertedBytes),
        planned,
        cutFields,
        shareOfWrites,
        leastPossibleShare(later),
        Trial.Prediction.largestOf(writeShares));
  }

  /** Values that take turns look even in total, though at each moment they are on one shard. */
  private KeyValue presentPosition(Point point) {
    Row head = heads.get(point.row().draw());
    return head == null ? point.position() : key.positionOfKept(head.key());
  }

  private Placement cut(List<Point> sample) {
    return EvenCut.of(
        sample.stream()
            .map(point -> new Weighted(point.position().prefix(cutFields), point.writes()))
            .toList(),
        zones,
        collection.shape(),
        Map.of());
  }

  private double leastPossibleShare(List<Point> sample) {
    var zoneMap = new ZoneMap(zones);
    double all = Point.sum(sample);
    Map<String, Double> byZone = new HashMap<>();
    for (Point point : sample) {
      String zone = zoneMap.zoneAt(point.position());
      if (zone != null) {
        byZone.merge(zone, point.writes() / all, Double::sum);
      }
    }
    return byZone.entrySet().stream()
        .mapToDouble(
            zone ->
                zone.getValue() / Math.max(1, collection.shape().shardsIn(zone.getKey()).size()))
        .reduce(1.0 / collection.shards().size(), Math::max);
  }

  /**
   * Two halves of a sample differ by chance alone. Only what exceeds that is drift, and only drift
   * will take the shares away from those that the final cut plans.
   */
  private static Map<String, Double> withoutNoise(
      Map<String, Double> heldOut, Map<String, Double> planned, double rows) {
    double usual =
        4
            / rows
            * planned.values().stream().mapToDouble(share -> share * Math.max(0, 1 - share)).sum();
    double seen =
        heldOut.entrySet().stream()
            .mapToDouble(
                shard -> Math.pow(shard.getValue() - planned.getOrDefault(shard.getKey(), 0.0), 2))
            .sum();
    double rare = RARE_ON_TWO_SHARDS / Math.sqrt(Math.max(1, heldOut.size() - 1));
    double drift =
        seen <= Math.max(CHANCE_MARGIN, rare) * usual ? 0 : 1 - CHANCE_MARGIN * usual / seen;
    Map<String, Double> shares = new TreeMap<>(heldOut);
    shares.replaceAll(
        (shard, share) -> drift * share + (1 - drift) * planned.getOrDefault(shard, 0.0));
    return shares;
  }
}
