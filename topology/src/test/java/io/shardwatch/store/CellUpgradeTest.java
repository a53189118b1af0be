package io.shardwatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.fold.WriteCounts;
import io.shardwatch.model.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CellUpgradeTest {
  private final EncodedShelves shelves = new EncodedShelves();
  private final List<Summary> sent = new ArrayList<>();

  @BeforeEach
  void storeACellOfVersion3ForEachShard() {
    Map.of("a", 2, "b", 3, Route.NOWHERE, 4)
        .forEach(
            (shard, count) -> {
              byte[] cell =
                  StoredFormats.FIRST.write(
                      Map.of(
                          "slice",
                          200,
                          "namespace",
                          "db.c",
                          "shard",
                          shard,
                          "counts",
                          inserts(count),
                          "time",
                          ClusterTime.of(205, 1),
                          "nextOffset",
                          9));
              cell[0] = 3;
              shelves.records.put("cell/p\0" + "200\0db.c\0" + shard, cell);
            });
  }

  @Test
  void theyBecomeOneAndCountOnceThroughRestarts() {
    for (int offset = 9; offset < 11; offset++) {
      Fold fold = restarted();
      fold.accept(Fixtures.insert(206, offset, 1), offset);
      fold.save();
      assertThat(cells()).hasSize(1);
    }
    restarted().finish();

    assertThat(counts())
        .containsExactly(new ShardCounts(Map.of("a", inserts(2), "b", inserts(5)), 4));
  }

  @Test
  void noneIsLeftIfTheirSliceIsSentBeforeTheFirstSave() {
    Fold fold = restarted();
    fold.finish();
    fold.save();

    assertThat(counts())
        .containsExactly(new ShardCounts(Map.of("a", inserts(2), "b", inserts(3)), 4));
    assertThat(cells()).isEmpty();
  }

  private Fold restarted() {
    return new Fold("p", Fixtures.twoChunks(), Scope.ALL, shelves, sent::add);
  }

  private List<String> cells() {
    return shelves.records.keySet().stream().filter(key -> key.startsWith("cell/")).toList();
  }

  private List<ShardCounts> counts() {
    return sent.stream()
        .filter(Summary.Writes.class::isInstance)
        .map(summary -> ((Summary.Writes) summary).counts())
        .toList();
  }

  private static WriteCounts inserts(int count) {
    return WriteCounts.of(Operation.INSERT, count, 100L * count);
  }
}
