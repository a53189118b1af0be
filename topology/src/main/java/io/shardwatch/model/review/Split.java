package io.shardwatch.model.review;

import io.shardwatch.model.key.Abbreviation;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.remedy.Commands;
import io.shardwatch.model.routing.KeyRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;

/**
 * The key space cut into one range for each shard.
 *
 * @param points the lower bound of each range but the first
 * @param owners the shard of each range
 */
record Split(List<KeyValue> points, List<String> owners) implements Placement {

  /** Balanced by writes, as far as equal values allow. */
  static Split balancing(List<Point> sample, List<String> shards) {
    NavigableMap<KeyValue, Double> writes = new TreeMap<>();
    sample.stream()
        .filter(point -> !Abbreviation.isCut(point.position()))
        .forEach(point -> writes.merge(point.position(), point.writes(), Double::sum));
    List<KeyValue> cuts = new ArrayList<>();
    double left = writes.values().stream().mapToDouble(Double::doubleValue).sum();
    double inRange = 0;
    for (var value : writes.entrySet()) {
      int ranges = shards.size() - cuts.size();
      if (ranges > 1 && inRange > 0 && inRange + value.getValue() / 2 > left / ranges) {
        cuts.add(value.getKey());
        left -= inRange;
        inRange = 0;
      }
      inRange += value.getValue();
    }
    return new Split(cuts, shards.subList(0, cuts.size() + 1));
  }

  /** Gives each range, where it can, to the shard that takes most of its writes now. */
  Split movingLeast(List<Point> sample, List<String> shards, Function<Point, String> presentShard) {
    Map<Map.Entry<Integer, String>, Double> staying = new LinkedHashMap<>();
    IntStream.range(0, owners.size())
        .forEach(range -> shards.forEach(shard -> staying.put(Map.entry(range, shard), 0.0)));
    sample.forEach(
        point ->
            staying.computeIfPresent(
                Map.entry(rangeOf(point.position()), presentShard.apply(point)),
                (pair, sum) -> sum + point.writes()));
    Map<Integer, String> chosen = new TreeMap<>();
    staying.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .forEachOrdered(
            pair -> {
              if (!chosen.containsValue(pair.getValue())) {
                chosen.putIfAbsent(pair.getKey(), pair.getValue());
              }
            });
    return new Split(points, List.copyOf(chosen.values()));
  }

  List<Commands.Placed> ranges(KeyPattern key) {
    return IntStream.range(0, owners.size())
        .mapToObj(
            i ->
                new Commands.Placed(
                    new KeyRange(
                        i == 0 ? key.filledWith(new BsonMinKey()) : points.get(i - 1),
                        i == points.size() ? key.filledWith(new BsonMaxKey()) : points.get(i)),
                    owners.get(i)))
        .toList();
  }

  @Override
  public Set<String> shardsIn(KeyValue from, KeyValue to) {
    return new TreeSet<>(owners.subList(rangeOf(from), Math.max(rangeOf(from), rangeOf(to)) + 1));
  }

  private int rangeOf(KeyValue position) {
    int found = Collections.binarySearch(points, position);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
