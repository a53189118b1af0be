package io.shardwatch.model.summary.fold;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** One collection's sketches, under its key and its candidates, of writes that are not yet sent. */
final class OpenSketches {
  private final List<KeyPattern> candidates;
  private final Map<KeyPattern, KeySketcher> candidateSketches = new LinkedHashMap<>();
  private @Nullable KeySketcher sketch;
  private final List<Summary.Writes> slices = new ArrayList<>();

  OpenSketches(List<KeyPattern> candidates) {
    this.candidates = candidates;
  }

  void add(FeedRecord.Write write, Route route) {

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

  /**
   * With the counts of their slice. One record for each sketch, so that none outgrows Kafka's
   * limit.
   */
  Stream<Summary> with(Summary.Writes counts) {
    return summaries(counts, counts.slice(), null);
  }

  /** Notes the counts of a slice, which go ahead of the sketches. */
  Summary.Writes ahead(Summary.Writes counts) {
    slices.add(counts);
    return new Summary.Writes(
        counts.slice(),
        counts.namespace(),
        counts.counts(),
        counts.last(),
        null,
        new Summary.Span(counts.slice(), ShardCounts.NONE));
  }

  /** After the counts of their slices have gone ahead. */
  Stream<Summary> alone() {
    Summary.Writes all = slices.stream().reduce(Summary.Writes::plus).orElseThrow();
    return summaries(
        new Summary.Writes(
            Slices.startOf(all.last().seconds()),
            all.namespace(),
            ShardCounts.NONE,
            all.last(),
            null),
        all.slice(),
        all.sketched());
  }

  private Stream<Summary> summaries(Summary.Writes counts, long from, Summary.@Nullable Span held) {
    String namespace = counts.namespace();
    return Stream.concat(
        Stream.of(
            new Summary.Writes(
                counts.slice(),
                namespace,
                counts.counts(),
                counts.last(),
                sketch == null ? null : sketch.build(),
                held)),
        candidateSketches.values().stream()
            .map(candidate -> new Summary.Candidate(from, namespace, candidate.build())));
  }
}
