package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanStateTest {
  @ParameterizedTest
  @CsvSource({
    "NOT_STARTED, NOT_STARTED UNDER_WAY DONE ENDED NOT_STARTED",
    "UNDER_WAY, NOT_STARTED UNDER_WAY DONE UNDER_WAY ENDED",
    "DONE, NOT_STARTED UNDER_WAY DONE DONE ENDED",
    "ENDED, ENDED ENDED ENDED ENDED ENDED"
  })
  void eachEventLeadsWhereTheManualSays(PlanState from, String row) {
    assertThat(Stream.of(PlanState.Event.values()).map(event -> from.after(event).name()))
        .containsExactly(row.split(" "));
  }
}
