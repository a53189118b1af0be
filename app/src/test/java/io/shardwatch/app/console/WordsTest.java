package io.shardwatch.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.rules.AlertKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
  @ParameterizedTest
  @CsvSource({
    "HOT_SHARD, The load fell",
    "HOT_SHARD_FORECAST, The growth slowed",
    "HOT_KEY, or others outgrew them"
  })
  void onlyAnAlertOnALevelOfLoadIsSaidToHaveEndedInAFall(AlertKind kind, String words) {
    assertThat(Words.of(Outcome.Reason.LOAD_FELL, kind)).contains(words);
  }
}
