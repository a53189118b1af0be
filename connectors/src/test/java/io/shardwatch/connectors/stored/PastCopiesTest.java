package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Resources.Copy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class PastCopiesTest {
  private static final Scope SHOP =
      new Scope(List.of(NamespaceGlob.parse("shop")), List.of(), Map.of());

  private final List<BsonDocument> log = new ArrayList<>();

  @Test
  void aCommitIsTimedFromItsOwnStart() {
    log(1, "moveChunk.start", "shop.a", "from: 's0'");
    log(2, "moveChunk.error", "shop.a", "from: 's0'");
    log(10, "moveChunk.start", "shop.a", "from: 's0'");
    log(11, "moveChunk.start", "other.b", "from: 's1'");
    log(14, "moveChunk.commit", "shop.a", "from: 's0', counts: {clonedBytes: 500}");
    log(18, "moveChunk.commit", "other.b", "from: 's1', counts: {clonedBytes: 900}");
    log(20, "moveChunk.start", "shop.a", "from: 's0'");
    log(21, "moveChunk.commit", "shop.a", "from: 's0', counts: {clonedBytes: 0}");
    log(22, "renameCollection.start", "shop.a", "from: {x: 1}");

    assertThat(history(30).migrations())
        .containsExactly(new Copy("", 900, 7000), new Copy("shop.a", 500, 4000));
  }

  @Test
  void onlyARecentReshardInScopeThatCommittedCounts() {
    reshard(0, "shop.a", "committing");
    reshard(1000, "shop.b", "aborting");
    reshard(2000, "other.c", "committing");

    assertThat(history(3000).reshards()).containsExactly(new Copy("shop.a", 77, 700_000));
    assertThat(history(40 * 86_400).reshards()).isEmpty();
  }

  private void reshard(long second, String namespace, String end) {
    String details = "reshardingUUID: '" + second + "', newState: ";
    log(second, "resharding.coordinator.transition", namespace, details + "'initializing'");
    log(second + 700, "resharding.coordinator.transition", namespace, details + "'" + end + "'");
    log(second + 701, "resharding.coordinator.transition", namespace, details + "'done'");
  }

  private void log(long second, String what, String namespace, String details) {
    log.add(
        0,
        BsonDocument.parse(
            "{time: {$date: %d}, what: '%s', ns: '%s', details: {%s}}"
                .formatted(1000 * second, what, namespace, details)));
  }

  private Resources.History history(long now) {
    return PastCopies.in(log, SHOP, now, namespace -> 77);
  }
}
