package io.shardwatch.model.remedy;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.routing.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Key ranges that, once moved, level a shard with the coolest shards that may take them.
 *
 * @param relief the writes per second that leave the shard
 */
record MovePlan(List<Commands.Placed> moves, double relief) {
  private static final int MAX_TARGETS = 3;
  private static final int MAX_MOVES = 6;

  /** A move that carries less of the shard's load than this is not worth its cost. */
  private static final double MIN_SHARE = 0.03;

  /** A place in the key space, and the writes per second that fall there. */
  record Point(KeyValue position, double rate) {}

  /**
   * Points with nothing between them that belongs to another shard or zone.
   *
   * @param points in key order, one for each position
   * @param allowed the shards that may take them
   */
  record Stretch(List<Point> points, Set<String> allowed) {
    /** Without the last point, which only ever serves as a bound. */
    double rate() {
      return points.stream().limit(points.size() - 1L).mapToDouble(Point::rate).sum();
    }

    /** A value too heavy for any shard to take stays put, and ends the stretch before it. */
    Stream<Stretch> cutAtValuesOver(double rate) {
      Stream.Builder<Stretch> pieces = Stream.builder();
      int from = 0;
      for (int i = 0; i < points.size(); i++) {
        if (points.get(i).rate > rate || i == points.size() - 1) {
          pieces.add(new Stretch(points.subList(from, i + 1), allowed));
          from = i + 1;
        }
      }
      return pieces.build();
    }
  }

  static MovePlan level(String shard, Map<String, Double> rates, List<Stretch> stretches) {
    double hot = rates.getOrDefault(shard, 0.0);
    Map<String, Double> room =
        roomOnCoolest(
            hot,
            rates,
            stretches.stream()
                .flatMap(stretch -> stretch.allowed.stream())
                .filter(other -> !other.equals(shard)));
    List<Commands.Placed> moves = new ArrayList<>();
    double relief = 0;
    double mostRoom = room.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    for (Stretch stretch :
        stretches.stream()
            .flatMap(whole -> whole.cutAtValuesOver(mostRoom))
            .sorted(Comparator.comparingDouble(Stretch::rate).reversed())
            .toList()) {
      List<String> targets = room.keySet().stream().filter(stretch.allowed::contains).toList();
      double wanted =
          targets.stream().mapToDouble(target -> requireNonNull(room.get(target))).sum();
      // From the middle, where the writes lie closest together and so the least data moves.
      int next = take(stretch.points, 0, (stretch.rate() - wanted) / 2);
      for (String target : targets) {
        int end = take(stretch.points, next, requireNonNull(room.get(target)));
        double rate = stretch.points.subList(next, end).stream().mapToDouble(Point::rate).sum();
        if (rate >= MIN_SHARE * hot && moves.size() < MAX_MOVES) {
          moves.add(
              new Commands.Placed(
                  new KeyRange(stretch.points.get(next).position, stretch.points.get(end).position),
                  target));
          relief += rate;
          room.merge(target, -rate, Double::sum);
          next = end;
        }
      }
    }
    return new MovePlan(moves, relief);
  }

  /** For the coolest few, coolest first, the load that brings them and the hot one to one level. */
  private static Map<String, Double> roomOnCoolest(
      double hot, Map<String, Double> rates, Stream<String> candidates) {
    ToDoubleFunction<String> rateOf = shard -> rates.getOrDefault(shard, 0.0);
    List<String> targets = new ArrayList<>();
    double level = hot;
    for (String shard :
        candidates
            .distinct()
            .sorted(Comparator.comparingDouble(rateOf).thenComparing(Comparator.naturalOrder()))
            .limit(MAX_TARGETS)
            .toList()) {
      if (rateOf.applyAsDouble(shard) < level) {
        targets.add(shard);
        level += (rateOf.applyAsDouble(shard) - level) / (targets.size() + 1);
      }
    }
    Map<String, Double> room = new LinkedHashMap<>();
    for (String target : targets) {
      room.put(target, level - rateOf.applyAsDouble(target));
    }
    return room;
  }

  /** The end of the run that comes closest to a rate. */
  private static int take(List<Point> points, int from, double rate) {
    int end = from;
    for (double taken = 0;
        end < points.size() - 1 && taken + points.get(end).rate / 2 <= rate;
        end++) {
      taken += points.get(end).rate;
    }
    return end;
  }
}
