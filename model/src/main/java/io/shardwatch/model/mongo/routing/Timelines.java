package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For each subject, its entries in time order. One thread changes it while others read. */
final class Timelines<K, E extends CatalogEntry> {
  private final Map<K, List<E>> bySubject = new ConcurrentHashMap<>();
  private final Function<E, K> subject;
  private final Function<E, ClusterTime> since;

  Timelines(Function<E, K> subject, Function<E, ClusterTime> since) {
    this.subject = subject;
    this.since = since;
  }

  void put(E entry) {
    bySubject.put(
        subject.apply(entry),
        Stream.concat(others(entry), Stream.of(entry))
            .sorted(Comparator.comparing(since))
            .toList());
  }

  void remove(E entry) {
    List<E> rest = others(entry).toList();
    bySubject.compute(subject.apply(entry), (key, old) -> rest.isEmpty() ? null : rest);
  }

  Set<K> keys() {
    return bySubject.keySet();
  }

  List<E> of(K key) {
    return bySubject.getOrDefault(key, List.of());
  }

  /** The entry in force at a time; before all of them, the oldest. */
  @Nullable E at(K key, ClusterTime time) {
    List<E> entries = of(key);
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (i == 0 || !since.apply(entries.get(i)).isAfter(time)) {
        return entries.get(i);
      }
    }
    return null;
  }

  boolean isSuperseded(E entry, ClusterTime by) {
    E current = at(subject.apply(entry), by);
    return current != null && since.apply(current).isAfter(since.apply(entry));
  }

  private Stream<E> others(E entry) {
    return of(subject.apply(entry)).stream().filter(other -> !other.key().equals(entry.key()));
  }
}
