package io.shardwatch.model.summary.fold;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** One collection's writes in a slice that is still open. */
final class OpenCollection {
  private final Map<String, Tally> tallies = new HashMap<>();
  private final boolean sketched;
  private final List<KeyPattern> candidates;
  private final Map<KeyPattern, KeySketcher> candidateSketches = new LinkedHashMap<>();

  /** Where it is saved: under one key, or by an earlier release under one for each shard. */
  private final List<String> cellKeys = new ArrayList<>();

  private ClusterTime last = ClusterTime.BEGINNING;
  private @Nullable KeySketcher sketch;
  private boolean changed;

  OpenCollection(boolean sketched, List<KeyPattern> candidates) {
    this.sketched = sketched;
    this.candidates = candidates;
  }

  void add(FeedRecord.Write write, Route route) {
    tallyOf(route.shard()).add(write.operation(), write.bytes());
    changed = true;
    last = last.max(write.time());
    if (sketched) {
      sketch(write, route);
    }
  }

  private void sketch(FeedRecord.Write write, Route route) {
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
        KeyValue key = candidate.valueIn(write.documentKey(), document).checked();
        sketcher.add(write, key, candidate.position(key), shard);
      } catch (RuntimeException | StackOverflowError damaged) {
        // The document is only read here. If it is damaged, the write still counts for its shard.
        return;
      }
    }
  }

  private Tally tallyOf(String shard) {
    Tally tally = tallies.get(shard);
    return tally != null ? tally : tallies.computeIfAbsent(shard, any -> new Tally());
  }

  void restore(String key, Fold.Cell cell) {
    cell.routed().forEach((shard, counts) -> tallyOf(shard).add(counts));
    tallyOf(Route.NOWHERE)
        .add(cell.routed().values().stream().reduce(cell.counts(), WriteCounts::minus));
    last = last.max(cell.time());
    cellKeys.add(key);
  }

  Fold.Cell toCell(long slice, String namespace, long nextOffset) {
    Map<String, WriteCounts> counts = byRoute();
    WriteCounts all = counts.values().stream().reduce(WriteCounts.NONE, WriteCounts::plus);
    counts.remove(Route.NOWHERE);
    return new Fold.Cell(slice, namespace, all, counts, last, nextOffset);
  }

  void savedAs(String key) {
    cellKeys.clear();
    cellKeys.add(key);
    changed = false;
  }

  /** Since it was saved or restored. */
  boolean hasChanged() {
    return changed;
  }

  List<String> cellKeys() {
    return cellKeys;
  }

  private Map<String, WriteCounts> byRoute() {
    Map<String, WriteCounts> counts = new HashMap<>();
    tallies.forEach((shard, tally) -> counts.put(shard, tally.counts()));
    return counts;
  }

  /** One record for each sketch, so that none outgrows Kafka's limit. */
  Stream<Summary> summaries(long slice, String namespace) {
    return Stream.concat(
        Stream.of(
            new Summary.Writes(
                slice,
                namespace,
                ShardCounts.of(byRoute()),
                last,
                sketch == null ? null : sketch.build())),
        candidateSketches.values().stream()
            .map(candidate -> new Summary.Candidate(slice, namespace, candidate.build())));
  }
}
