package io.shardwatch.model.summary.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.bson.BsonInt64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrequentValuesTest {

  @ParameterizedTest(name = "skew {0} in {1} parts")
  @CsvSource({"1,1", "3,1", "12,1", "1,30", "3,30", "12,30"})
  void theStatedBoundsHold(int skew, int parts) {
    var random = new SplittableRandom(31L * skew + parts);
    Map<Long, Long> truth = new HashMap<>();
    List<FrequentValues.Builder> builders =
        Stream.generate(FrequentValues.Builder::new).limit(parts).toList();
    for (int i = 0; i < 100_000; i++) {
      long value = (long) (20_000 * Math.pow(random.nextDouble(), skew));
      truth.merge(value, 1L, Long::sum);
      builders
          .get(random.nextInt(parts))
          .add(value, KeyValue.of(new BsonInt64(value)), Operation.INSERT, 0);
    }
    FrequentValues merged =
        builders.stream()
            .map(FrequentValues.Builder::build)
            .reduce((a, b) -> FrequentValues.merge(List.of(a, b)))
            .orElseThrow();

    assertThat(merged.total()).isEqualTo(100_000);
    assertThat(merged.floor()).isLessThanOrEqualTo(100_000 / (FrequentValues.CAPACITY + 1));
    assertThat(merged.values())
        .hasSize(FrequentValues.CAPACITY)
        .allSatisfy(
            value -> {
              assertThat(truth.remove(value.id()))
                  .isBetween(value.writes(), value.writes() + value.missed());
              assertThat(value.missed()).isBetween(0L, merged.floor());
            });
    assertThat(Collections.max(truth.values()))
        .as("the heaviest value not listed")
        .isLessThanOrEqualTo(merged.floor());
  }
}
