package io.shardwatch.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamStintTest {
  private static final long START = 1_800_000_000;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "keeps up,                     5,    5, 600, GOES_ON",
    "stands still for a moment,    5,  105, 100, GOES_ON",
    "stands still,                 5,  130, 125, FELL_BEHIND",
    "moves at half the pace,       5,  130, 250, FELL_BEHIND",
    "works off a backlog,       3600, 3000, 300, GOES_ON",
    "is stuck in a backlog,     3600, 3725, 125, FELL_BEHIND",
    "has a clock that is ahead, -900, -900, 600, GOES_ON",
    "may be on a primary by now,   5,    5, 901, LASTED_ITS_TIME"
  })
  void aStreamIsOpenedAnewWhenItLosesGroundOrIsOld(
      String stream, long firstLag, long lag, long age, StreamStint.Verdict verdict) {
    long now = START + age;

    StreamStint stint = StreamStint.opened(START, START - firstLag).at(now, now - lag);

    assertThat(stint.verdict(now, now - lag)).isEqualTo(verdict);
  }

  @Test
  void aBacklogThatHasBeenWorkedOffExcusesNoLaterLag() {
    StreamStint caughtUp = StreamStint.opened(START, START - 3600).at(START + 300, START + 295);

    assertThat(caughtUp.verdict(START + 430, START + 295))
        .isEqualTo(StreamStint.Verdict.FELL_BEHIND);
  }

  @ParameterizedTest
  @ValueSource(longs = {150, 600, 3000, 20_000})
  void aScanThatMatchesLittleEndsWithinThreeTimesItsLength(long scanSeconds) {
    long reached = START - 86_400;
    StreamStint stint = StreamStint.opened(START, reached);
    long now = START;
    for (; now - stint.openedAt() < scanSeconds && now < START + 4 * scanSeconds; now += 2) {
      stint = stint.at(now, reached);
      if (stint.verdict(now, reached) != StreamStint.Verdict.GOES_ON) {
        stint = stint.reopened(now, reached);
      }
    }
    assertThat(now - START).isLessThan(3 * scanSeconds);

    StreamStint caughtUp = stint.at(now, now - 5);
    assertThat(caughtUp.verdict(now + 130, now - 5))
        .as("a lagging secondary is left as soon as before")
        .isEqualTo(StreamStint.Verdict.FELL_BEHIND);
  }
}
