package io.shardwatch.benchmarks.keys;

import static io.shardwatch.benchmarks.keys.RandomCollection.STORED;
import static io.shardwatch.benchmarks.keys.RandomCollection.WRITES_PER_MOMENT;

import io.shardwatch.model.mongo.key.BsonOrder;
import io.shardwatch.model.mongo.key.MongoHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonInt64;
import org.bson.BsonValue;

/**
 * Splits the stored documents evenly under a key, and routes the next writes and the queries. It
 * shares only MongoDB's order and hash with the review.
 */
final class KeyOracle {
  /** Three ranks of this many bits make one position. */
  private static final int BITS = 20;

  private static final int LONGEST = 3;

  /**
   * @param hashed the place of the hashed field, or -1
   */
  record Key(List<Integer> fields, int hashed) {}

  /**
   * @param load the busiest shard's at its worst moment, with writes and queries as half each
   * @param sound whether no value has enough of the writes to double a shard's load, there are ten
   *     values for each shard, and no shard takes half again its share of the writes
   */
  record Score(double load, boolean sound) {}

  /** Under ranges that may end at any of a key's values. */
  private record Routed(double load, boolean even, boolean goodValues) {}

  private final RandomCollection collection;
  private final int shards;
  private final Map<Key, Routed> routed = new HashMap<>();

  /** By field, for its values and for their hashes: each row's rank. */
  private final List<int[][]> ranks;

  KeyOracle(RandomCollection collection) {
    this.collection = collection;
    shards = collection.shards();
    ranks =
        IntStream.range(0, collection.fields().size())
            .mapToObj(
                field ->
                    new int[][] {
                      ranksOf(row -> row[field]),
                      ranksOf(row -> new BsonInt64(MongoHash.of(row[field])))
                    })
            .toList();
  }

  /** Every key of up to three fields that MongoDB takes, and that breaks no write. */
  List<Key> legalKeys() {
    List<List<Integer>> lists = new ArrayList<>(List.of(List.of()));
    for (int i = 0; i < lists.size(); i++) {
      List<Integer> start = lists.get(i);
      IntStream.range(0, ranks.size())
          .filter(field -> start.size() < LONGEST && !start.contains(field))
          .forEach(field -> lists.add(Stream.concat(start.stream(), Stream.of(field)).toList()));
    }
    return lists.stream()
        .skip(1)
        .flatMap(
            fields ->
                IntStream.range(-1, fields.size()).mapToObj(hashed -> new Key(fields, hashed)))
        .filter(this::isLegal)
        .toList();
  }

  boolean isLegal(Key key) {
    List<Integer> unique = collection.unique();
    return (unique.isEmpty() || Collections.indexOfSubList(unique, key.fields) == 0)
        && (key.hashed < 0
            || collection.fields().get(key.fields.get(key.hashed)).kind() != RandomField.Kind.PRICE)
        && collection.requests().stream()
            .noneMatch(
                request ->
                    key.fields.contains(request.changes())
                        || (request.upserts() && !request.equal().containsAll(key.fields)));
  }

  /** Under the best of its splits: those of a key's first fields are its own too. */
  Score scoreOf(Key key) {
    List<Routed> splits =
        IntStream.rangeClosed(1, key.fields.size())
            .mapToObj(
                size -> new Key(key.fields.subList(0, size), key.hashed < size ? key.hashed : -1))
            .map(start -> routed.computeIfAbsent(start, this::route))
            .toList();
    boolean sound =
        splits.get(splits.size() - 1).goodValues && splits.stream().anyMatch(Routed::even);
    return new Score(
        splits.stream()
            .filter(split -> split.even || !sound)
            .mapToDouble(Routed::load)
            .min()
            .orElseThrow(),
        sound);
  }

  private Routed route(Key key) {
    long[] positions = positionsOf(key);
    long[] stored = Arrays.copyOf(positions, STORED);
    Arrays.sort(stored);
    long[] bounds = split(stored);
    double[] queries = queriesByShard(key, stored, bounds);
    double queryPart = collection.requests().isEmpty() ? 0 : 0.5;
    double load = 0;
    double writes = 0;
    boolean goodValues = hasGoodValues(stored);
    for (int from = STORED; from < positions.length; from += WRITES_PER_MOMENT) {
      goodValues &=
          !hasAHeavyValue(
              Arrays.stream(positions, from, from + WRITES_PER_MOMENT).sorted().toArray());
      double[] shares = new double[shards];
      for (int row = from; row < from + WRITES_PER_MOMENT; row++) {
        shares[shardAt(positions[row], bounds)] += 1.0 / WRITES_PER_MOMENT;
      }
      for (int shard = 0; shard < shards; shard++) {
        load = Math.max(load, (1 - queryPart) * shares[shard] + queryPart * queries[shard]);
        writes = Math.max(writes, shares[shard]);
      }
    }
    return new Routed(load, writes <= 1.5 / shards, goodValues);
  }

  /** Each row's, in the order of the rows. */
  long[] positionsOf(Key key) {
    long[] positions = new long[collection.rows().size()];
    for (int i = 0; i < key.fields.size(); i++) {
      int[] column = ranks.get(key.fields.get(i))[i == key.hashed ? 1 : 0];
      for (int row = 0; row < positions.length; row++) {
        positions[row] |= (long) column[row] << (BITS * (LONGEST - 1 - i));
      }
    }
    return positions;
  }

  boolean hasGoodValues(long[] sorted) {
    return IntStream.range(1, sorted.length).filter(i -> sorted[i] != sorted[i - 1]).count() + 1
            >= 10L * shards
        && !hasAHeavyValue(sorted);
  }

  private boolean hasAHeavyValue(long[] sorted) {
    int heavy = sorted.length / (shards + 1);
    return IntStream.range(heavy, sorted.length).anyMatch(i -> sorted[i] == sorted[i - heavy]);
  }

  /** Each bound is the start of the value that lies nearest to an even share of what is left. */
  private long[] split(long[] sorted) {
    long[] bounds = new long[shards - 1];
    int from = 0;
    for (int i = 0; i < bounds.length; i++) {
      int aim = Math.min(sorted.length - 1, from + (sorted.length - from) / (shards - i));
      int low = aim;
      int high = aim;
      while (low > from && sorted[low - 1] == sorted[aim]) {
        low--;
      }
      while (high < sorted.length && sorted[high] == sorted[aim]) {
        high++;
      }
      from = low > from && (aim - low <= high - aim || high == sorted.length) ? low : high;
      bounds[i] = from < sorted.length ? sorted[from] : Long.MAX_VALUE;
    }
    return bounds;
  }

  private double[] queriesByShard(Key key, long[] stored, long[] bounds) {
    double all = collection.requests().stream().mapToInt(RandomCollection.Request::count).sum();
    double[] shares = new double[shards];
    for (RandomCollection.Request request : collection.requests()) {
      long fixed = key.fields.stream().takeWhile(request.equal()::contains).count();
      long open = (1L << (BITS * (LONGEST - fixed))) - 1;
      for (long position : stored) {
        int last = shardAt(position | open, bounds);
        for (int shard = shardAt(position & ~open, bounds); shard <= last; shard++) {
          shares[shard] += request.count() / all / stored.length;
        }
      }
    }
    return shares;
  }

  private static int shardAt(long position, long[] bounds) {
    int shard = 0;
    while (shard < bounds.length && bounds[shard] <= position) {
      shard++;
    }
    return shard;
  }

  private int[] ranksOf(Function<BsonValue[], BsonValue> column) {
    List<BsonValue> values = collection.rows().stream().map(column).toList();
    List<BsonValue> sorted = values.stream().distinct().sorted(BsonOrder::compare).toList();
    return values.stream()
        .mapToInt(value -> Collections.binarySearch(sorted, value, BsonOrder::compare))
        .toArray();
  }
}
