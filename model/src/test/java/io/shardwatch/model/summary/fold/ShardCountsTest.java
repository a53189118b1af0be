package io.shardwatch.model.summary.fold;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ShardCountsTest {
  @Test
  void aSumOverAnyShardsIsThatOfPlainMapsInTheOrderOfTheirNames() {
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 500; trial++) {
      Map<String, WriteCounts> expected = new TreeMap<>();
      List<ShardCounts> parts = new ArrayList<>();
      for (int left = random.nextInt(5); left > 0; left--) {
        Map<String, WriteCounts> part = new HashMap<>();
        random
            .ints(random.nextInt(8), 0, 12)
            .forEach(shard -> part.put("shard" + shard, anyCounts(random)));
        part.forEach((shard, counts) -> expected.merge(shard, counts, WriteCounts::plus));
        parts.add(new ShardCounts(part, 1));
      }

      ShardCounts sum = ShardCounts.sum(parts);

      assertThat(sum.byShard()).containsExactlyEntriesOf(expected).doesNotContainKey("other");
      assertThat(sum).isEqualTo(new ShardCounts(expected, parts.size()));
      assertThat(sum.routed())
          .isEqualTo(expected.values().stream().mapToLong(WriteCounts::total).sum());
    }
  }

  private static WriteCounts anyCounts(SplittableRandom random) {
    long[] any = random.longs(7, 0, 1000).toArray();
    return new WriteCounts(any[0], any[1], any[2], any[3], any[4], any[5], any[6]);
  }
}
