package io.shardwatch.model.review;

import io.shardwatch.model.event.Operation;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.sketch.Row;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * A sampled write under some key.
 *
 * @param writes how many writes it stands for
 */
record Point(KeyValue position, Row row, double writes) {

  /** Each shard's share of some weight, for every shard. */
  static Map<String, Double> shares(
      List<Point> points,
      Placement placement,
      List<String> shards,
      ToDoubleFunction<Point> weight) {
    double total = points.stream().mapToDouble(weight).sum();
    Map<String, Double> shares = new TreeMap<>();
    if (total > 0) {
      shards.forEach(shard -> shares.put(shard, 0.0));
      points.forEach(
          point ->
              shares.merge(
                  placement.shardAt(point.position),
                  weight.applyAsDouble(point) / total,
                  Double::sum));
    }
    return shares;
  }

  /** Of points in time order, by weight. Empty only if they are. */
  static List<Point> laterHalf(List<Point> points) {
    double half = points.stream().mapToDouble(Point::writes).sum() / 2;
    int middle = 0;
    for (double earlier = 0; middle < points.size() - 1 && earlier < half; middle++) {
      earlier += points.get(middle).writes;
    }
    return points.subList(middle, points.size());
  }

  double insertedBytes() {
    return row.operation() == Operation.INSERT ? writes * row.bytes() : 0;
  }
}
