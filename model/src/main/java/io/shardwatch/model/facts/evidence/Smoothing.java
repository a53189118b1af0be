package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bson.BsonInt64;

/**
 * Takes noise out of a sample under a hashed key. The hash of a value that occurs once is an
 * arbitrary draw, so its weight is spread evenly over the hashes that it might have had.
 */
public final class Smoothing {
  /** A plan's bounds are run as they are, so its values are spread over about this many points. */
  public static final int FOR_A_PLAN = 30_000;

  private static final int MAX_SPREAD = 16;

  private Smoothing() {}

  /**
   * @param standIns whether the hashes are not the real ones, so that repeats are spread too
   * @param points about how many to make of a smaller sample
   */
  public static List<Point> ofWrites(
      List<Point> sample, KeyPattern key, boolean standIns, int points) {
    return spread(
        sample,
        key,
        standIns,
        points,
        Point::position,
        (point, copy) -> new Point(copy.position(), point.row(), point.writes() * copy.weight()));
  }

  public static List<Weighted> ofBytes(List<Weighted> sample, KeyPattern key) {
    return spread(
        sample,
        key,
        false,
        FOR_A_PLAN,
        Weighted::position,
        (point, copy) -> new Weighted(copy.position(), point.weight() * copy.weight()));
  }

  private static <T> List<T> spread(
      List<T> sample,
      KeyPattern key,
      boolean repeatsToo,
      int points,
      Function<T, KeyValue> positionOf,
      BiFunction<T, Weighted, T> copyOf) {
    int copies = Math.min(MAX_SPREAD, points / Math.max(1, sample.size()) + 1);
    int hashed = key.hashedField();
    if (hashed < 0 || copies < 2) {
      return sample;
    }
    Map<KeyValue, Long> seen =
        sample.stream()
            .collect(
                Collectors.groupingBy(
                    point -> positionOf.apply(point).prefix(hashed + 1), Collectors.counting()));
    long stride = Long.divideUnsigned(-1, copies);
    List<T> spread = new ArrayList<>();
    for (T point : sample) {
      KeyValue position = positionOf.apply(point);
      if (!repeatsToo && seen.getOrDefault(position.prefix(hashed + 1), 0L) > 1) {
        spread.add(point);
        continue;
      }
      long hash = position.field(hashed).asInt64().getValue();
      for (int copy = 0; copy < copies; copy++) {
        KeyValue other = position.with(hashed, new BsonInt64(hash + copy * stride));
        spread.add(copyOf.apply(point, new Weighted(other, 1.0 / copies)));
      }
    }
    return spread;
  }
}
