package io.shardwatch.model.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.fold.ShardCounts;
import io.shardwatch.model.fold.Skipped;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Exact counts since the monitor first started. */
final class Totals {

  /** A collection is gone if its last drop came after its last write. */
  record Collection(ShardCounts counts, ClusterTime lastWrite, ClusterTime lastDrop) {
    Collection plus(Collection other) {
      return new Collection(
          counts.plus(other.counts), lastWrite.max(other.lastWrite), lastDrop.max(other.lastDrop));
    }

    boolean isGone() {
      return lastDrop.isAfter(lastWrite);
    }
  }

  private static final String ALL = "all";

  private final Shelf<Collection> collections;
  private final Shelf<Status.Events> events;

  Totals(Shelves shelves) {
    collections = shelves.openMirrored("total", Collection.class);
    events = shelves.openMirrored("events", Status.Events.class);
  }

  void add(Summary.Writes writes, boolean late) {
    ShardCounts counts = writes.counts();
    collections.merge(
        writes.namespace(),
        new Collection(counts, writes.last(), ClusterTime.BEGINNING),
        Collection::plus);
    events.merge(
        ALL,
        new Status.Events(
            counts.routed(), counts.unrouted(), late ? counts.routed() : 0, Skipped.NONE),
        Status.Events::plus);
  }

  void add(Summary.Dropped dropped) {
    collections.merge(
        dropped.namespace(),
        new Collection(ShardCounts.NONE, ClusterTime.BEGINNING, dropped.time()),
        Collection::plus);
  }

  void add(Skipped skipped) {
    events.merge(ALL, new Status.Events(0, 0, 0, skipped), Status.Events::plus);
  }

  Map<String, ShardCounts> writes() {
    Map<String, ShardCounts> byCollection = new TreeMap<>();
    namesWhere(collection -> !collection.counts.equals(ShardCounts.NONE))
        .forEach(
            namespace ->
                byCollection.put(namespace, requireNonNull(collections.get(namespace)).counts));
    return byCollection;
  }

  Set<String> gone() {
    return Set.copyOf(namesWhere(Collection::isGone));
  }

  /** Returns the collections that it forgot. */
  List<String> forgetGoneBefore(ClusterTime cutoff) {
    List<String> forgotten =
        namesWhere(collection -> collection.isGone() && cutoff.isAfter(collection.lastDrop));
    forgotten.forEach(collections::delete);
    return forgotten;
  }

  Status.Events events() {
    return requireNonNullElse(events.get(ALL), new Status.Events(0, 0, 0, Skipped.NONE));
  }

  private List<String> namesWhere(Predicate<Collection> test) {
    return collections.keys("").stream()
        .filter(namespace -> test.test(requireNonNull(collections.get(namespace))))
        .toList();
  }
}
