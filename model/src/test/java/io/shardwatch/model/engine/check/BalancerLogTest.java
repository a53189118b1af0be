package io.shardwatch.model.engine.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class BalancerLogTest {
  private static final long NOW = 100_000;

  @Test
  void onlyTheFailuresOfTheLastDaySinceTheLastSuccessCount() {
    BalancerLog log =
        BalancerLog.of(
            List.of(
                entry(1, "balancer.stop", "", ""),
                entry(2, "balancer.round", "", "errorOccurred: true, errmsg: 'no shard'"),
                entry(3, "balancer.round", "", "errorOccurred: false"),
                entry(4, "balancer.round", "", "errorOccurred: true")),
            List.of(
                entry(1, "moveChunk.from", "a.b", "note: 'aborted'"),
                entry(2, "moveChunk.from", "a.mended", "note: 'success'"),
                entry(3, "moveChunk.from", "a.mended", "note: 'aborted'"),
                entry(4, "moveChunk.to", "a.b", "note: 'aborted'"),
                entry(5, "moveChunk.from", "a.b", "note: 'aborted', errmsg: 'no index'"),
                entry(90_000, "moveChunk.from", "a.b", "note: 'aborted'")),
            NOW);

    assertThat(log)
        .isEqualTo(
            new BalancerLog(
                new BalancerLog.Failures(1, NOW - 2, "no shard"),
                Map.of("a.b", new BalancerLog.Failures(2, NOW - 1, "no index"))));
  }

  private static BsonDocument entry(long age, String what, String namespace, String details) {
    return BsonDocument.parse(
        "{time: {$date: %d}, what: '%s', ns: '%s', details: {%s}}"
            .formatted(1000 * (NOW - age), what, namespace, details));
  }
}
