package io.shardwatch.benchmarks.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyQualityTest {
  @ParameterizedTest
  @ValueSource(longs = {4, 13, 55})
  void theReviewsKeyIsLegalAndNearTheOraclesBest(long seed) {
    Contest contest = Contest.of(seed);

    assertThat(contest.hasASoundKey()).isTrue();
    assertThat(contest.review().legal()).isTrue();
    assertThat(contest.review().load())
        .isLessThanOrEqualTo(KeyQuality.NEAR * contest.leastSoundLoad());
  }

  @Test
  void theOracleSeesWhatAClockAHashAndAQueryDo() {
    RandomCollection collection = RandomCollection.of(13);
    var oracle = new KeyOracle(collection);
    double even = 1.0 / collection.shards();

    // Its one query does not name its ObjectIds, and so goes to every shard.
    assertThat(oracle.scoreOf(new KeyOracle.Key(List.of(0), -1)))
        .satisfies(
            score -> {
              assertThat(score.load()).isCloseTo(1, within(0.001));
              assertThat(score.sound()).isFalse();
            });
    assertThat(oracle.scoreOf(new KeyOracle.Key(List.of(0), 0)).load())
        .isCloseTo((even + 1) / 2, within(0.02));
    assertThat(
            oracle.isLegal(new KeyOracle.Key(List.of(collection.requests().get(0).changes()), 0)))
        .isFalse();
  }
}
