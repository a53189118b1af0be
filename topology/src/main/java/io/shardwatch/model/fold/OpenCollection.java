package io.shardwatch.model.fold;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.FeedRecord;
import io.shardwatch.model.routing.Route;
import io.shardwatch.model.sketch.KeySketch;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One collection's writes in a slice that is still open. */
final class OpenCollection {
  private final Map<String, WriteCounts> counts = new HashMap<>();
  private ClusterTime last = ClusterTime.BEGINNING;
  private KeySketch.@Nullable Builder sketch;

  /** Returns the new counts of the write's shard. */
  WriteCounts add(FeedRecord.Write write, Route route) {
    if (route instanceof Route.ByKey byKey) {
      if (sketch == null || !sketch.describes(byKey.layout())) {
        sketch = new KeySketch.Builder(byKey.layout());
      }
      sketch.add(write, byKey);
    }
    last = last.max(write.time());
    return counts.merge(
        route.shard(), WriteCounts.of(write.operation(), 1, write.bytes()), WriteCounts::plus);
  }

  void restore(String shard, WriteCounts stored, ClusterTime time) {
    last = last.max(time);
    counts.put(shard, stored);
  }

  Set<String> shards() {
    return counts.keySet();
  }

  Summary.Writes summary(long slice, String namespace) {
    return new Summary.Writes(
        slice, namespace, ShardCounts.of(counts), last, sketch == null ? null : sketch.build());
  }
}
