package io.shardwatch.model.facts.window;

import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Exact counts for each slice of the shard window. */
public final class LoadWindow {
  private record Unreadable(long slice, long count) {}

  /**
   * @param slice the one that was next to be judged when the writes came
   */
  private record Late(long slice, String namespace, long count) {}

  /** The sum of the slices that precede a time. */
  private record Sum(long now, ClusterLoad load) {}

  private final Shelf<Summary.Writes> slices;
  private final Shelf<Unreadable> unreadable;
  private final Shelf<Late> late;
  private final long seconds;

  /** Null if it is out of date. The status asks for it again and again between two slices. */
  private @Nullable Sum latest;

  LoadWindow(Shelves shelves, long seconds) {
    this.slices = shelves.openMirrored("load", Summary.Writes.class);
    this.unreadable = shelves.openMirrored("unreadable", Unreadable.class);
    this.late = shelves.openMirrored("late", Late.class);
    this.seconds = seconds;
  }

  public void add(Summary.Writes writes) {
    if (writes.counts().equals(ShardCounts.NONE)) {
      return;
    }
    if (latest != null && writes.slice() < latest.now) {
      latest = null;
    }
    slices.merge(keyOf(writes), writes.countsAs(writes.namespace()), Summary.Writes::plus);
  }

  public void addUnreadable(long slice, long count) {
    if (count > 0) {
      latest = null;
      unreadable.merge(
          Slices.key(slice),
          new Unreadable(slice, count),
          (a, b) -> new Unreadable(slice, a.count + b.count));
    }
  }

  public void addLate(long slice, Summary.Writes writes) {
    latest = null;
    late.merge(
        Slices.key(slice) + writes.namespace(),
        new Late(slice, writes.namespace(), writes.counts().routed()),
        (a, b) -> new Late(slice, a.namespace, a.count + b.count));
  }

  public void slideTo(long now) {
    String oldest = Slices.key(now - seconds);
    deleteWhile(key -> key.compareTo(oldest) < 0);
  }

  private void deleteWhile(Predicate<String> test) {
    latest = null;
    for (Shelf<?> shelf : List.of(slices, unreadable, late)) {
      shelf.keys("").stream().takeWhile(test).forEach(shelf::delete);
    }
  }

  /** Spans less than the window until that much time has passed since the start. */
  public ClusterLoad endingAt(long now, long start) {
    long span = Math.max(1, Math.min(seconds, now - start));
    if (latest == null || latest.now != now || latest.load.seconds() != span) {
      latest = new Sum(now, sum(now, span));
    }
    return latest.load;
  }

  private ClusterLoad sum(long now, long span) {
    Map<String, ShardCounts> byCollection = new TreeMap<>();
    slices.values("").stream()
        .filter(writes -> writes.slice() >= now - seconds && writes.slice() < now)
        .collect(
            Collectors.groupingBy(
                Summary.Writes::namespace,
                LinkedHashMap::new,
                Collectors.mapping(Summary.Writes::counts, Collectors.toList())))
        .forEach((namespace, parts) -> byCollection.put(namespace, ShardCounts.sum(parts)));
    long rejected =
        unreadable.values("").stream()
            .filter(entry -> entry.slice <= now)
            .mapToLong(Unreadable::count)
            .sum();
    Map<String, Long> lateByCollection =
        late.values("").stream().collect(Collectors.toMap(Late::namespace, Late::count, Long::sum));
    return new ClusterLoad(byCollection, rejected, lateByCollection, span);
  }

  public void clear() {
    deleteWhile(key -> true);
  }

  public boolean isEmpty() {
    return slices.keys("", 1).isEmpty();
  }

  private static String keyOf(Summary.Writes writes) {
    return Slices.key(writes.slice()) + writes.namespace();
  }
}
