package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanStateTest {
  @ParameterizedTest
  @CsvSource({
    "NOT_STARTED, NOT_STARTED UNDER_WAY STALLED DONE ENDED ABANDONED NOT_STARTED",
    "UNDER_WAY, NOT_STARTED UNDER_WAY STALLED DONE UNDER_WAY ABANDONED UNDER_WAY",
    "STALLED, NOT_STARTED UNDER_WAY STALLED DONE ABANDONED ABANDONED STALLED",
    "DONE, NOT_STARTED UNDER_WAY STALLED DONE DONE DONE ENDED",
    "ABANDONED, ABANDONED ABANDONED ABANDONED ABANDONED ABANDONED ABANDONED ENDED",
    "ENDED, ENDED ENDED ENDED ENDED ENDED ENDED ENDED"
  })
  void eachEventLeadsWhereTheManualSays(PlanState from, String row) {
    assertThat(Stream.of(PlanState.Event.values()).map(event -> from.after(event).name()))
        .containsExactly(row.split(" "));
  }
}
