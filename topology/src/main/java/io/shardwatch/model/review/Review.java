package io.shardwatch.model.review;

import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.routing.CollectionDetails;
import io.shardwatch.model.trend.Direction;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A finished review. It holds only data, so that it can be stored and shown in any form.
 *
 * @param basis the writes that it rests on
 * @param keys the current key, then the candidates in their order, then shardwatch's suggestions
 * @param queries as given; each key has one {@link Reach} for each
 */
public record Review(
    String namespace,
    String basis,
    List<String> shards,
    long chunkSizeBytes,
    Decision decision,
    List<Key> keys,
    List<CollectionDetails.Query> queries,
    Migration migration) {

  /** What to do. */
  public enum Action {
    KEEP,
    MOVE_RANGES,
    REFINE,
    RESHARD,
    SHARD,
    NO_GOOD_KEY,
    TOO_LITTLE_DATA
  }

  /** The verdict in one sentence, and the reasons for it. */
  public record Decision(
      Action action, @Nullable KeyPattern key, String headline, List<String> reasons) {}

  /** Who proposed a key, in order of preference among equals. */
  public enum Origin {
    CURRENT,
    CANDIDATE,
    SUGGESTED
  }

  /**
   * @param coverage the share of all writes that showed this key's fields
   * @param estimated whether its values were counted in a sample, and not in every write
   * @param heaviestShare that of the top value, or of one that has lately become hot
   * @param findings the key alerts that it would raise
   * @param largestValueBytes the most data under one value
   */
  public record Key(
      KeyPattern pattern,
      Origin origin,
      double coverage,
      long distinctValues,
      boolean estimated,
      List<TopValue> topValues,
      double heaviestShare,
      Direction direction,
      double edgeShare,
      List<AlertKind> findings,
      double largestValueBytes,
      Prediction prediction,
      List<Reach> queries,
      List<Check> checks) {}

  /** The true share is within the margin of this one. */
  public record TopValue(KeyValue key, double share, double margin) {}

  /**
   * Shares are those of the later writes, under split points chosen on the earlier ones.
   *
   * @param splitPoints chosen on both
   * @param owners the shard for each range between them
   * @param shareOfWrites how many of the latest writes it rests on: all, unless the load shifted
   */
  public record Prediction(
      Map<String, Double> writeShares,
      Map<String, Double> byteShares,
      List<KeyValue> splitPoints,
      List<String> owners,
      double shareOfWrites) {
    public double busiestShare() {
      return writeShares.values().stream().mapToDouble(Double::doubleValue).max().orElse(1);
    }
  }

  /** How many shards a query reaches. */
  public enum Spread {
    SINGLE,
    SOME,
    ALL
  }

  /**
   * @param broadcast whether the filter does not narrow the key at all, however many shards there
   *     are
   */
  public record Reach(Spread spread, List<String> shards, boolean broadcast) {}

  /** The outcome of a mechanical check. */
  public enum Result {
    OK,
    WARNING,
    BLOCKS,
    NOT_CHECKED
  }

  /** One mechanical check of one key. */
  public record Check(String name, Result result, String detail) {}

  /** What the change needs, and the mongosh commands for it. */
  public record Migration(List<String> notes, List<String> commands) {}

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
