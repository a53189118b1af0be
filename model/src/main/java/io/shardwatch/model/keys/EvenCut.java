package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Cuts a key space into ranges that give the shards equal weights, as far as zones and ties allow.
 */
public final class EvenCut {
  private final ClusterShape shape;
  private final Map<String, Double> loads;
  private final List<Map.Entry<KeyValue, String>> owners = new ArrayList<>();

  private EvenCut(ClusterShape shape, Map<String, Double> before) {
    this.shape = shape;
    this.loads = new HashMap<>(before);
  }

  /**
   * @param before what each shard carries already, in the unit of the weights
   */
  public static Placement of(
      List<Weighted> sample,
      List<ZoneRange> zones,
      ClusterShape shape,
      Map<String, Double> before) {
    var zoneMap = new ZoneMap(zones);
    List<Weighted> sorted =
        Stream.concat(
                zoneMap.bounds().stream().map(bound -> new Weighted(bound, 0)),
                sample.stream().filter(point -> canBeABound(point.position())))
            .sorted(Comparator.comparing(Weighted::position))
            .toList();
    Map<Optional<String>, List<Weighted>> byZone = new LinkedHashMap<>();
    double weight = 0;
    for (int i = 0; i < sorted.size(); i++) {
      KeyValue position = sorted.get(i).position();
      weight += sorted.get(i).weight();
      if (i + 1 == sorted.size() || !position.equals(sorted.get(i + 1).position())) {
        byZone
            .computeIfAbsent(
                Optional.ofNullable(zoneMap.zoneAt(position)), zone -> new ArrayList<>())
            .add(new Weighted(position, weight));
        weight = 0;
      }
    }
    var cut = new EvenCut(shape, before);
    // The zones with the fewest shards go first, so that freer keys can fill up what is left.
    byZone.entrySet().stream()
        .sorted(Comparator.comparingInt(zone -> cut.shardsIn(zone.getKey()).size()))
        .forEachOrdered(zone -> cut.divide(zone.getValue(), cut.shardsIn(zone.getKey())));
    return cut.placement();
  }

  /** A value that was cut short is not the real one, and nothing lies above the highest. */
  public static boolean canBeABound(KeyValue position) {
    return !Abbreviation.isCut(position) && !position.isHighest();
  }

  private List<String> shardsIn(Optional<String> zone) {
    List<String> shards = shape.shardsIn(zone.orElse(null));
    return shards.isEmpty() ? shape.shards().stream().map(Shard::id).toList() : shards;
  }

  private void divide(List<Weighted> points, List<String> shards) {
    double left = points.stream().mapToDouble(Weighted::weight).sum();
    double level = levelAfter(left, shards);
    Deque<String> waiting = new ArrayDeque<>();
    for (String shard : shards) {
      if (loadOf(shard) <= level) {
        waiting.add(shard);
      }
    }
    double inRange = 0;
    for (Weighted point : points) {
      if (waiting.size() > 1
          && inRange > 0
          && loadOf(waiting.element()) + inRange + point.weight() / 2 > level) {
        loads.merge(waiting.remove(), inRange, Double::sum);
        left -= inRange;
        inRange = 0;
        level = levelAfter(left, waiting);
      }
      inRange += point.weight();
      owners.add(Map.entry(point.position(), waiting.element()));
    }
    loads.merge(waiting.element(), inRange, Double::sum);
  }

  /** How high a weight fills the shards, if it goes to the lightest first. */
  private double levelAfter(double weight, Collection<String> shards) {
    double[] sorted = shards.stream().mapToDouble(this::loadOf).sorted().toArray();
    double sum = weight + sorted[0];
    int filled = 1;
    while (filled < sorted.length && sum / filled > sorted[filled]) {
      sum += sorted[filled++];
    }
    return sum / filled;
  }

  private double loadOf(String shard) {
    return loads.getOrDefault(shard, 0.0);
  }

  private Placement placement() {
    List<PlacedRange> ranges = new ArrayList<>();
    KeyValue max = KeyRange.ALL.max();
    owners.sort(Map.Entry.<KeyValue, String>comparingByKey().reversed());
    for (Map.Entry<KeyValue, String> owner : owners) {
      ranges.add(new PlacedRange(new KeyRange(owner.getKey(), max), owner.getValue()));
      max = owner.getKey();
    }
    Collections.reverse(ranges);
    return Placement.merged(ranges);
  }
}
