package io.shardwatch.model.summary.fold;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.mongo.routing.Router;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One collection's writes in a slice that is still open. */
final class OpenCollection {
  private final Map<String, Tally> tallies = new HashMap<>();

  /** Null for collections beyond the limit. */
  private final @Nullable OpenSketches sketches;

  /** Whether the sketches go on into later slices, and so are not sent with this one. */
  private final boolean held;

  /** Where it is saved: under one key, or by an earlier release under one for each shard. */
  private final List<String> cellKeys = new ArrayList<>();

  private final List<FeedRecord.Write> queue = new ArrayList<>();
  private ClusterTime last = ClusterTime.BEGINNING;

  private long unrouted;
  private boolean changed;

  OpenCollection(@Nullable OpenSketches sketches, boolean held) {
    this.sketches = sketches;
    this.held = held;
  }

  void add(FeedRecord.Write write, Route route) {
    if (route instanceof Route.Unrouted) {
      unrouted++;
    } else {
      tallyOf(route.shard()).add(write.operation(), write.bytes());
    }
    changed = true;
    last = last.max(write.time());
    if (sketches != null) {
      sketches.add(write, route);
    }
  }

  private Tally tallyOf(String shard) {
    Tally tally = tallies.get(shard);
    return tally != null ? tally : tallies.computeIfAbsent(shard, any -> new Tally());
  }

  void restore(String key, Fold.Cell cell) {
    cell.counts().byShard().forEach((shard, counts) -> tallyOf(shard).add(counts));
    unrouted += cell.counts().unrouted();
    last = last.max(cell.time());
    cellKeys.add(key);
  }

  Fold.Cell toCell(long slice, String namespace, long nextOffset) {
    return new Fold.Cell(slice, namespace, counts(), last, nextOffset);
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

  private ShardCounts counts() {
    Map<String, WriteCounts> counts = new HashMap<>();
    tallies.forEach((shard, tally) -> counts.put(shard, tally.counts()));
    return new ShardCounts(counts, unrouted);
  }

  Stream<Summary> summaries(long slice, String namespace) {
    var counts = new Summary.Writes(slice, namespace, counts(), last, null);
    if (sketches == null) {
      return Stream.of(counts);
    }
    return held ? Stream.of(sketches.ahead(counts)) : sketches.with(counts);
  }

  boolean isHeld() {
    return held;
  }

  /** Says whether it is the first in the queue. */
  boolean enqueue(FeedRecord.Write write) {
    queue.add(write);
    return queue.size() == 1;
  }

  void addQueued(Router router) {
    for (FeedRecord.Write write : queue) {
      add(write, router.route(write));
    }
    queue.clear();
  }
}
