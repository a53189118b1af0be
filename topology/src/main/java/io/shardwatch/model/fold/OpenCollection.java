package io.shardwatch.model.fold;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.FeedRecord;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.routing.Route;
import io.shardwatch.model.sketch.KeySketcher;
import io.shardwatch.model.sketch.RowSample;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** One collection's writes in a slice that is still open. */
final class OpenCollection {
  private final Map<String, WriteCounts> counts = new HashMap<>();
  private final List<KeyPattern> candidates;
  private final Map<KeyPattern, KeySketcher> candidateSketches = new LinkedHashMap<>();
  private ClusterTime last = ClusterTime.BEGINNING;
  private @Nullable KeySketcher sketch;

  OpenCollection(List<KeyPattern> candidates) {
    this.candidates = candidates;
  }

  /** Returns the new counts of the write's shard. */
  WriteCounts add(FeedRecord.Write write, Route route) {
    KeyPattern current = KeyPattern.ID;
    if (route instanceof Route.ByKey byKey) {
      current = byKey.layout().pattern();
      if (sketch == null || !sketch.describes(byKey.layout())) {
        sketch = new KeySketcher(current, byKey.layout().since(), RowSample.CAPACITY);
      }
      sketch.add(write, byKey.key(), byKey.position(), route.shard());
      sketch.addChanges(write.changedFields());
    } else if (route instanceof Route.Unsharded) {
      // The one key that can always be tried.
      addCandidate(KeyPattern.ID, write, current, route.shard());
    }
    for (KeyPattern candidate : candidates) {
      if (!candidate.equals(current) && !(route instanceof Route.Unrouted)) {
        addCandidate(candidate, write, current, route.shard());
      }
    }
    last = last.max(write.time());
    return counts.merge(
        route.shard(), WriteCounts.of(write.operation(), 1, write.bytes()), WriteCounts::plus);
  }

  /** An update or a delete shows only the fields of its {@code documentKey}. */
  private void addCandidate(
      KeyPattern candidate, FeedRecord.Write write, KeyPattern current, String shard) {
    KeySketcher sketcher =
        candidateSketches.computeIfAbsent(
            candidate,
            pattern -> new KeySketcher(pattern, ClusterTime.BEGINNING, RowSample.CAPACITY));
    sketcher.addChanges(write.changedFields());
    BsonDocument document = current.reveals(candidate) ? write.documentKey() : write.document();
    if (document != null) {
      try {
        KeyValue key = candidate.valueIn(write.documentKey(), document);
        sketcher.add(write, key, candidate.position(key), shard);
      } catch (BSONException | IllegalArgumentException | StackOverflowError damaged) {
        // The document is only read here. If it is damaged, the write still counts for its shard.
        return;
      }
    }
  }

  void restore(String shard, WriteCounts stored, ClusterTime time) {
    last = last.max(time);
    counts.put(shard, stored);
  }

  Set<String> shards() {
    return counts.keySet();
  }

  /** One record for each sketch, so that none outgrows Kafka's limit. */
  Stream<Summary> summaries(long slice, String namespace) {
    return Stream.concat(
        Stream.of(
            new Summary.Writes(
                slice,
                namespace,
                ShardCounts.of(counts),
                last,
                sketch == null ? null : sketch.build())),
        candidateSketches.values().stream()
            .map(candidate -> new Summary.Candidate(slice, namespace, candidate.build())));
  }
}
