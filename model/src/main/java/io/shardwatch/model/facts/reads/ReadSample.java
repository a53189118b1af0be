package io.shardwatch.model.facts.reads;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Where a collection's reads fall under its key: the sampled queries, scaled to each shard's polled
 * count. Rates are reads per second.
 *
 * @param values the whole key values that are asked for, in the order of their positions
 * @param loose by shard, the reads that name no single value, and so are taken to stay
 */
public record ReadSample(List<Value> values, Map<String, Double> loose) {
  /** With fewer sampled reads on a shard, the bounds of a range would be guesses. */
  private static final int MIN_READS = 50;

  /** MongoDB keeps samples for days. One that gives a shard less of its share is out of date. */
  private static final double MIN_AGREEMENT = 0.75;

  /** One key value. */
  public record Value(KeyValue value, KeyValue position, String shard, double rate) {}

  /**
   * Empty unless the queries account for the reads of the hot shards.
   *
   * @param polled the collection's reads by shard
   */
  public static Optional<ReadSample> of(
      List<CollectionDetails.Query> queries,
      CollectionRouting routing,
      Rates polled,
      Set<String> hot) {
    KeyPattern key = routing.key();
    if (key == null || polled.sum() <= 0) {
      return Optional.empty();
    }
    var targeting = new Targeting(key, routing.placement(), routing.shape().shards().size());
    Map<KeyValue, Double> counts = new TreeMap<>();
    Map<String, Double> reached = new TreeMap<>();
    for (CollectionDetails.Query query : queries) {
      if (!query.write()) {
        targeting
            .valueOf(query)
            .ifPresent(value -> counts.merge(value, query.count(), Double::sum));
        targeting
            .reachOf(query)
            .shards()
            .forEach(shard -> reached.merge(shard, query.count(), Double::sum));
      }
    }
    Rates sampled = Rates.free(reached);
    List<Value> values = new ArrayList<>();
    Map<String, Double> loose = new TreeMap<>(polled.total());
    counts.forEach(
        (value, count) -> {
          KeyValue position = key.position(value);
          String shard = routing.placement().shardAt(position);
          double rate = polled.on(shard) * count / Math.max(count, sampled.on(shard));
          values.add(new Value(value, position, shard, rate));
          loose.put(shard, Math.max(0, loose.getOrDefault(shard, 0.0) - rate));
        });
    values.sort(Comparator.comparing(Value::position));
    boolean fits =
        hot.stream()
            .allMatch(
                shard ->
                    sampled.on(shard) >= MIN_READS
                        && loose.getOrDefault(shard, 0.0) < polled.on(shard) / 2
                        && sampled.on(shard) / sampled.sum()
                            >= MIN_AGREEMENT * polled.on(shard) / polled.sum());
    return fits ? Optional.of(new ReadSample(values, loose)) : Optional.empty();
  }

  public List<Value> on(String shard) {
    return values.stream().filter(value -> value.shard.equals(shard)).toList();
  }
}
