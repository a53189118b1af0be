package io.shardwatch.benchmarks.keys;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The key that {@code analyzeShardKey}'s figures lead to when it is given every single field,
 * ranged and hashed. They are worked out here, by its manual: values, the commonest value,
 * monotonicity and the share of queries that go to every shard.
 */
record SingleFields(RandomCollection collection, KeyOracle oracle) {
  /** The server's default. */
  private static final double MONOTONIC = 0.7;

  /** Empty if every field has a fault. */
  Optional<KeyOracle.Key> choice() {
    return IntStream.range(0, collection.fields().size())
        .boxed()
        .flatMap(
            field ->
                Stream.of(
                    new KeyOracle.Key(List.of(field), -1), new KeyOracle.Key(List.of(field), 0)))
        // It reports the writes that would change a key, and a careful reader heeds the upserts.
        .filter(oracle::isLegal)
        .filter(
            key -> oracle.hasGoodValues(storedUnder(key).sorted().toArray()) && !isMonotonic(key))
        .min(
            Comparator.comparingInt(this::scattered)
                .thenComparingLong(key -> -storedUnder(key).distinct().count()));
  }

  private int scattered(KeyOracle.Key key) {
    return collection.requests().stream()
        .filter(request -> !request.equal().containsAll(key.fields()))
        .mapToInt(RandomCollection.Request::count)
        .sum();
  }

  /** By the correlation of the documents' places in the index with their order of insertion. */
  private boolean isMonotonic(KeyOracle.Key key) {
    long[] positions = storedUnder(key).toArray();
    List<Integer> index =
        IntStream.range(0, positions.length)
            .boxed()
            .sorted(Comparator.comparingLong(row -> positions[row]))
            .toList();
    double n = positions.length;
    double squares =
        IntStream.range(0, index.size())
            .mapToDouble(place -> Math.pow(place - index.get(place), 2))
            .sum();
    return Math.abs(1 - 6 * squares / (n * (n * n - 1))) >= MONOTONIC;
  }

  private LongStream storedUnder(KeyOracle.Key key) {
    return Arrays.stream(oracle.positionsOf(key), 0, RandomCollection.STORED);
  }
}
