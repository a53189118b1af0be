package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.polls.RouterPoll;
import java.util.List;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class RouterCountersTest {
  private final RouterCounters counters = new RouterCounters();

  @Test
  void eachPollHasWhatWasDoneSinceTheLastAndARestartCountsNothing() {
    assertThat(read(1, 5000, 100)).isEqualTo(new RouterPoll.Router("a:27017", 10, 100, 0, 0, 0, 0));
    assertThat(read(1, 15_000, 130))
        .isEqualTo(new RouterPoll.Router("a:27017", 10, 100, 120, 60, 30, 10_000));
    assertThat(read(2, 16_000, 500))
        .isEqualTo(new RouterPoll.Router("a:27017", 10, 100, 0, 0, 0, 0));
  }

  @Test
  void aRouterUnderTwoNamesIsOneAndTheOthersAreListed() {
    RouterPoll poll =
        counters.next(List.of(status(1, 1, 1), status(1, 1, 1)), List.of("a:27017", "b:27017"));

    assertThat(poll.watched()).hasSize(1);
    assertThat(poll.unwatched()).containsExactly("b:27017");
  }

  private RouterPoll.Router read(int pid, int uptime, int count) {
    return counters.next(List.of(status(pid, uptime, count)), List.of()).watched().get(0);
  }

  private static BsonDocument status(int pid, int uptime, int count) {
    return BsonDocument.parse(
        """
        {host: 'a', pid: %d, uptimeMillis: %d, connections: {current: 10, available: 90}, shardingStatistics:
          {numHostsTargeted: {find: {allShards: %d, oneShard: %<d, unsharded: %<d}, insert: {allShards: %<d}}}}
        """
            .formatted(pid, uptime, count));
  }
}
