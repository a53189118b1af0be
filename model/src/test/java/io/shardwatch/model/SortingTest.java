package io.shardwatch.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortingTest {
  private record Item(long rank, int tie, int index) {}

  /** From ranks that nearly all tie to ranks of every size, which no one dealing separates. */
  @ParameterizedTest
  @ValueSource(ints = {1, 4, 20, 64})
  void itAgreesWithAStableSortByComparator(int bits) {
    var random = new SplittableRandom(bits);
    Comparator<Item> ties = Comparator.comparingInt(Item::tie);
    for (int size : List.of(0, 1, 12, 13, 100, 3000)) {
      List<Item> items =
          IntStream.range(0, size)
              .mapToObj(
                  i ->
                      new Item(
                          random.nextLong() >> (63 - random.nextInt(bits)), random.nextInt(3), i))
              .toList();

      assertThat(Sorting.by(items, Item::rank, ties))
          .isEqualTo(
              items.stream()
                  .sorted(Comparator.comparingLong(Item::rank).thenComparing(ties))
                  .toList());
    }
  }
}
