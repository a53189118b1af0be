package io.shardwatch.model.facts.window;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Skipped;
import io.shardwatch.model.summary.fold.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Exact counts since the monitor first started. */
public final class Totals {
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
  private static final int NOT_COUNTED = -1;

  private final Shelf<Collection> collections;
  private final Shelf<EventCounts> events;
  private int existing = NOT_COUNTED;

  Totals(Shelves shelves) {
    collections = shelves.openMirrored("total", Collection.class);
    events = shelves.openMirrored("events", EventCounts.class);
  }

  /** Whether a collection has, or can have, a place among those known by name. */
  public boolean hasRoomFor(String namespace) {
    if (existing == NOT_COUNTED) {
      existing = where(collection -> !collection.isGone()).size();
    }
    return existing < Limits.COLLECTIONS || exists(namespace);
  }

  public void add(Summary.Writes writes, boolean late) {
    ShardCounts counts = writes.counts();
    add(writes.namespace(), new Collection(counts, writes.last(), ClusterTime.BEGINNING));
    events.merge(
        ALL,
        new EventCounts(
            counts.routed(), counts.unrouted(), late ? counts.routed() : 0, Skipped.NONE),
        EventCounts::plus);
  }

  public void add(Summary.Dropped dropped) {
    add(
        dropped.namespace(),
        new Collection(ShardCounts.NONE, ClusterTime.BEGINNING, dropped.time()));
  }

  public void add(Skipped skipped) {
    events.merge(ALL, new EventCounts(0, 0, 0, skipped), EventCounts::plus);
  }

  private void add(String namespace, Collection more) {
    boolean existed = exists(namespace);
    collections.merge(namespace, more, Collection::plus);
    if (existing != NOT_COUNTED) {
      existing += Boolean.compare(exists(namespace), existed);
    }
  }

  public Map<String, ShardCounts> writes() {
    Map<String, ShardCounts> byCollection = new TreeMap<>();
    where(collection -> !collection.counts.equals(ShardCounts.NONE))
        .forEach((namespace, collection) -> byCollection.put(namespace, collection.counts));
    return byCollection;
  }

  public boolean isGone(String namespace) {
    Collection known = collections.get(namespace);
    return known != null && known.isGone();
  }

  public Set<String> gone() {
    return Set.copyOf(where(Collection::isGone).keySet());
  }

  /** Also the oldest of the later ones, if they are too many. Returns those that it forgot. */
  public List<String> forgetGoneBefore(ClusterTime cutoff) {
    List<Map.Entry<String, Collection>> newestFirst =
        new ArrayList<>(where(Collection::isGone).entrySet());
    newestFirst.sort(
        Map.Entry.comparingByValue(Comparator.comparing(Collection::lastDrop).reversed()));
    long kept =
        newestFirst.stream()
            .takeWhile(gone -> !cutoff.isAfter(gone.getValue().lastDrop))
            .limit(Limits.COLLECTIONS)
            .count();
    List<String> forgotten = newestFirst.stream().skip(kept).map(Map.Entry::getKey).toList();
    forgotten.forEach(collections::delete);
    return forgotten;
  }

  public EventCounts events() {
    return requireNonNullElse(events.get(ALL), new EventCounts(0, 0, 0, Skipped.NONE));
  }

  private boolean exists(String namespace) {
    Collection known = collections.get(namespace);
    return known != null && !known.isGone();
  }

  private Map<String, Collection> where(Predicate<Collection> test) {
    Map<String, Collection> found = new LinkedHashMap<>();
    for (String namespace : collections.keys("")) {
      Collection collection = collections.get(namespace);
      if (collection != null && test.test(collection)) {
        found.put(namespace, collection);
      }
    }
    return found;
  }
}
