package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * A sampled write under some key.
 *
 * @param writes how many writes it stands for
 */
public record Point(KeyValue position, Row row, double writes) {
  /**
   * A sketch's own sample. Inserts and other writes are drawn apart, so each has its own weight.
   */
  public static List<Point> in(KeySketch sketch) {
    List<Point> points = new ArrayList<>();
    addWeighted(points, sketch, sketch.insertSample(), sketch.inserts());
    addWeighted(points, sketch, sketch.otherSample(), sketch.writes() - sketch.inserts());
    return points;
  }

  /** Each shard's share of some weight, for every shard. */
  public static Map<String, Double> shares(
      List<Point> points,
      Function<Point, String> shardOf,
      List<String> shards,
      ToDoubleFunction<Point> weight) {
    double total = points.stream().mapToDouble(weight).sum();
    Map<String, Double> shares = new TreeMap<>();
    if (total > 0) {
      shards.forEach(shard -> shares.put(shard, 0.0));
      for (Point point : points) {
        shares.merge(shardOf.apply(point), weight.applyAsDouble(point) / total, Double::sum);
      }
    }
    return shares;
  }

  /** Of points in time order, the latest share by weight. Empty only if they are. */
  public static List<Point> latest(List<Point> points, double share) {
    double skipped = (1 - share) * sum(points);
    int first = 0;
    for (double earlier = 0; first < points.size() - 1 && earlier < skipped; first++) {
      earlier += points.get(first).writes;
    }
    return points.subList(first, points.size());
  }

  public static double sum(List<Point> points) {
    return points.stream().mapToDouble(Point::writes).sum();
  }

  public static Collection<List<Point>> byPosition(List<Point> points) {
    return points.stream()
        .collect(Collectors.groupingBy(Point::position, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  public boolean isInsert() {
    return row.operation() == Operation.INSERT;
  }

  public double insertedBytes() {
    return isInsert() ? writes * row.bytes() : 0;
  }

  private static void addWeighted(
      List<Point> points, KeySketch sketch, RowSample sample, long writes) {
    for (Row row : sample.rows()) {
      points.add(
          new Point(
              sketch.pattern().positionOfKept(row.key()),
              row,
              (double) writes / sample.rows().size()));
    }
  }
}
