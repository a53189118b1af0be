package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.reads.Targeting;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the known queries cost under one key. A filter that fixes fields is only an example, so its
 * like is taken to ask for each document equally often.
 *
 * @param busiestShare of the queries, those that reach the shard which most of them reach. A sorted
 *     one counts twice where several shards must sort it for mongos to merge
 * @param broadcastShare those that do not narrow the key at all
 * @param main what becomes of the most frequent shape
 */
public record QueryLoad(double busiestShare, double broadcastShare, Fate main) {
  /** Keeps each shard's share within 2% of itself. */
  private static final int POSITIONS_PER_SHARD = 50;

  /** Rarer shapes change no ranking, and each costs time under every key. */
  private static final int MAX_SHAPES = 30;

  /** From the best on. */
  public enum Fate {
    TARGETED,
    BROADCAST,
    /** It goes to every shard, and the key does not keep its order either. */
    MERGED
  }

  /**
   * Empty if no queries are known.
   *
   * @param shapes one query of each, the most frequent first
   */
  static Optional<QueryLoad> of(List<Query> shapes, Targeting targeting, List<Point> sample) {
    List<Query> heaviest = shapes.stream().limit(MAX_SHAPES).toList();
    double all = heaviest.stream().mapToDouble(Query::count).sum();
    if (all <= 0) {
      return Optional.empty();
    }
    List<KeyValue> positions = evenlyFrom(sample, POSITIONS_PER_SHARD * targeting.shardCount());
    Map<String, Double> byShard = new HashMap<>();
    double everywhere = 0;
    double broadcast = 0;
    for (Query query : heaviest) {
      Targeting.Bounds bounds = targeting.boundsOf(query);
      double share = query.count() / all;
      double ifSpread = keepsTheOrder(query, targeting.key(), bounds) ? share : 2 * share;
      if (bounds.isBroadcast()) {
        broadcast += share;
        everywhere += ifSpread;
      } else if (bounds.fixed() == 0) {
        // Where the example's range or list lies says nothing of the next one's.
        int shards = targeting.shardsOf(bounds, KeyValue.LOWEST).size();
        everywhere += (shards > 1 ? ifSpread : share) * shards / targeting.shardCount();
      } else {
        for (KeyValue position : positions) {
          Set<String> shards = targeting.shardsOf(bounds, position.prefix(bounds.fixed()));
          double each = (shards.size() > 1 ? ifSpread : share) / positions.size();
          shards.forEach(shard -> byShard.merge(shard, each, Double::sum));
        }
      }
    }
    double busiest = byShard.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    return Optional.of(
        new QueryLoad(everywhere + busiest, broadcast, fateOf(heaviest.get(0), targeting)));
  }

  /** Under any split: the queries that lack the key's first field go to every shard. */
  double leastShare(double even) {
    return broadcastShare + (1 - broadcastShare) * even;
  }

  private static Fate fateOf(Query query, Targeting targeting) {
    Targeting.Bounds bounds = targeting.boundsOf(query);
    if (!bounds.isBroadcast()) {
      return Fate.TARGETED;
    }
    return keepsTheOrder(query, targeting.key(), bounds) ? Fate.BROADCAST : Fate.MERGED;
  }

  private static boolean keepsTheOrder(Query query, KeyPattern key, Targeting.Bounds bounds) {
    int next = bounds.fixed();
    return query.sortedBy() == null
        || (key.fields().indexOf(query.sortedBy()) == next && next != key.hashedField());
  }

  /** At equal steps of weight through the key space, which leaves chance no part. */
  private static List<KeyValue> evenlyFrom(List<Point> sample, int count) {
    double step = Point.sum(sample) / count;
    List<KeyValue> positions = new ArrayList<>();
    double passed = step / 2;
    for (Point point : sample.stream().sorted(Comparator.comparing(Point::position)).toList()) {
      for (passed += point.writes(); passed >= step; passed -= step) {
        positions.add(point.position());
      }
    }
    return positions;
  }
}
