package io.shardwatch.model.summary.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.state.RecordFormat;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctCountTest {

  @Test
  void smallCountsAreExact() {
    assertThat(
            count(new SplittableRandom(1).longs(2000).flatMap(value -> LongStream.of(value, value)))
                .estimate())
        .isEqualTo(2000);
  }

  @Test
  void largeCountsHaveTheStatedStandardError() {
    double meanSquare =
        LongStream.range(0, 100)
            .mapToDouble(
                seed -> count(new SplittableRandom(seed).longs(100_000)).estimate() / 100_000.0 - 1)
            .map(error -> error * error)
            .average()
            .orElseThrow();
    assertThat(Math.sqrt(meanSquare)).isBetween(0.003, 0.007);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 4096, 4097, 5000, 50_000})
  void mergingEqualsAddingEverythingToOne(int size) {
    long[] values = new SplittableRandom(size).longs(size).toArray();
    DistinctCount merged =
        DistinctCount.merge(
            DistinctCount.Precision.FINE,
            List.of(
                count(Arrays.stream(values, 0, size / 3)),
                count(Arrays.stream(values, size / 4, size))));
    assertThat(RecordFormat.FIRST.write(merged))
        .isEqualTo(RecordFormat.FIRST.write(count(Arrays.stream(values))));
  }

  @Test
  void aFineCountMergesIntoACoarseOne() {
    var coarse = new DistinctCount.Builder(DistinctCount.Precision.COARSE);
    new SplittableRandom(1).longs(20_000).forEach(coarse::add);
    DistinctCount fine = count(new SplittableRandom(2).longs(30_000));
    assertThat(
            DistinctCount.merge(DistinctCount.Precision.COARSE, List.of(fine, coarse.build()))
                .estimate())
        .isCloseTo(50_000, withinPercentage(7));
  }

  private static DistinctCount count(LongStream values) {
    var builder = new DistinctCount.Builder(DistinctCount.Precision.FINE);
    values.forEach(builder::add);
    return builder.build();
  }
}
