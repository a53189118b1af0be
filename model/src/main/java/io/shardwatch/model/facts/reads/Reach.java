package io.shardwatch.model.facts.reads;

import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The shards that a query reaches.
 *
 * @param broadcast whether the filter does not narrow the key at all, however many shards there are
 */
public record Reach(Spread spread, List<String> shards, boolean broadcast) {
  /** How many they are. */
  public enum Spread {
    SINGLE,
    SOME,
    ALL
  }

  /** The share of queries, by how often they run, for which something is true under a key. */
  public static double shareOf(
      List<CollectionDetails.Query> queries, List<Reach> reaches, Predicate<Reach> test) {
    double all = queries.stream().mapToDouble(CollectionDetails.Query::count).sum();
    return all == 0
        ? 0
        : IntStream.range(0, queries.size())
                .filter(i -> test.test(reaches.get(i)))
                .mapToDouble(i -> queries.get(i).count())
                .sum()
            / all;
  }
}
