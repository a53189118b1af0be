package io.shardwatch.model.review;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.Operation;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.remedy.SampledWrite;
import io.shardwatch.model.sketch.FrequentValues;
import io.shardwatch.model.sketch.KeySketch;
import io.shardwatch.model.sketch.Row;
import io.shardwatch.model.trend.Edge;
import io.shardwatch.model.trend.EdgeFinder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.BsonInt64;

/**
 * One key's view of the traffic. A key that was not tracked itself is worked out from one that was,
 * if that one's fields and {@code _id} include its own.
 *
 * @param source the tracked key's sketch
 * @param sample in time order, with rows under this key
 */
record KeyEvidence(KeyPattern pattern, KeySketch source, List<Point> sample) {
  private static final int TOP_VALUES = 5;

  /** A hashed value that is seen once is spread over the hash space until there are this many. */
  private static final int SMOOTH_SAMPLE = 30_000;

  private static final int MAX_SPREAD = 16;

  /**
   * @param largestByteShare the largest share of inserted bytes that one value holds
   * @param estimated whether these come from the sample alone
   */
  record Values(
      long distinct, List<Review.TopValue> top, double largestByteShare, boolean estimated) {}

  static Optional<KeyEvidence> of(KeyPattern pattern, List<KeySketch> tracked) {
    return tracked.stream()
        .filter(sketch -> sketch.pattern().reveals(pattern))
        .max(
            Comparator.<KeySketch, Boolean>comparing(sketch -> sketch.pattern().equals(pattern))
                .thenComparingLong(KeySketch::writes)
                .thenComparing(sketch -> sketch.pattern().fields().equals(pattern.fields())))
        .map(
            source ->
                new KeyEvidence(
                    pattern,
                    source,
                    SampledWrite.in(source, (double) source.writes()).stream()
                        .map(
                            write -> {
                              Row row = write.row();
                              KeyValue key =
                                  pattern.valueIn(
                                      source
                                          .pattern()
                                          .label(row.key())
                                          .append("_id", row.id().field(0)));
                              return new Point(
                                  pattern.position(key),
                                  new Row(
                                      row.draw(),
                                      row.time(),
                                      row.operation(),
                                      key,
                                      row.id(),
                                      row.bytes(),
                                      row.shard()),
                                  write.rate());
                            })
                        .sorted(
                            Comparator.<Point, ClusterTime>comparing(point -> point.row().time())
                                .thenComparingLong(point -> point.row().draw()))
                        .toList()));
  }

  Values values() {
    return source.levels().stream()
        .filter(
            level -> source.pattern().fields().subList(0, level.fields()).equals(pattern.fields()))
        .findFirst()
        .map(KeyEvidence::counted)
        .orElseGet(this::sampled);
  }

  Optional<Edge> edge() {
    return EdgeFinder.busiestEdge(
        pattern,
        sample.stream()
            .map(Point::row)
            .filter(row -> row.operation() == Operation.INSERT)
            .toList());
  }

  KeySketch.FieldCounts countsOf(String field) {
    int index = source.pattern().fields().indexOf(field);
    return index < 0 ? KeySketch.FieldCounts.NONE : source.fields().get(index);
  }

  /**
   * The sample with less noise. Where a hashed value occurs once, its hash is an arbitrary draw, so
   * its weight is spread evenly over the hashes that it might have had.
   */
  List<Point> smoothed() {
    int copies = Math.min(MAX_SPREAD, SMOOTH_SAMPLE / Math.max(1, sample.size()) + 1);
    int hashed = pattern.hashedField();
    if (hashed < 0 || copies < 2) {
      return sample;
    }
    Map<KeyValue, Long> seen =
        sample.stream()
            .collect(
                Collectors.groupingBy(
                    point -> point.position().prefix(hashed + 1), Collectors.counting()));
    long stride = Long.divideUnsigned(-1, copies);
    return sample.stream()
        .flatMap(
            point ->
                seen.getOrDefault(point.position().prefix(hashed + 1), 0L) > 1
                    ? Stream.of(point)
                    : LongStream.range(0, copies)
                        .mapToObj(
                            copy ->
                                new Point(
                                    point
                                        .position()
                                        .with(
                                            hashed,
                                            new BsonInt64(
                                                point.position().field(hashed).asInt64().getValue()
                                                    + copy * stride)),
                                    point.row(),
                                    point.writes() / copies)))
        .toList();
  }

  private static Values counted(KeySketch.Level level) {
    FrequentValues frequent = level.frequent();
    List<Review.TopValue> top =
        frequent.values().stream()
            .limit(TOP_VALUES)
            .map(
                value ->
                    new Review.TopValue(
                        value.key(),
                        frequent.shareOf(value),
                        (double) value.missed() / frequent.total()))
            .toList();
    return new Values(
        level.distinct().estimate(),
        top,
        (double)
                frequent.values().stream()
                    .mapToLong(FrequentValues.Value::insertedBytes)
                    .max()
                    .orElse(0)
            / Math.max(1, frequent.insertedBytes()),
        false);
  }

  private Values sampled() {
    Collection<List<Point>> groups =
        sample.stream()
            .collect(Collectors.groupingBy(Point::position, TreeMap::new, Collectors.toList()))
            .values();
    double once = (double) groups.stream().filter(group -> group.size() == 1).count();
    double twice = (double) groups.stream().filter(group -> group.size() == 2).count();
    // Chao's estimate of the values that the sample missed.
    long distinct =
        Math.min(
            source.writes(), Math.round(groups.size() + once * (once - 1) / (2 * (twice + 1))));
    List<Review.TopValue> top =
        groups.stream()
            .map(
                group -> {
                  double share = group.stream().mapToDouble(Point::writes).sum() / source.writes();
                  return new Review.TopValue(
                      group.get(0).row().key(), share, 2 * share / Math.sqrt(group.size()));
                })
            .sorted(Comparator.comparingDouble(value -> -value.share()))
            .limit(TOP_VALUES)
            .toList();
    double largest =
        groups.stream()
            .filter(group -> group.size() > 2)
            .mapToDouble(group -> group.stream().mapToDouble(Point::insertedBytes).sum())
            .max()
            .orElse(0);
    return new Values(
        distinct,
        top,
        largest / Math.max(1, sample.stream().mapToDouble(Point::insertedBytes).sum()),
        true);
  }
}
