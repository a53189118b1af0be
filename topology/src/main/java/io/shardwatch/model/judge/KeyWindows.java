package io.shardwatch.model.judge;

import io.shardwatch.model.Slices;
import io.shardwatch.model.fold.ShardCounts;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.sketch.KeySketch;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Each collection's counts and sketches over the key window, merged into steps on disk. */
final class KeyWindows {

  /**
   * @param firstSlice the first slice in the step that had writes
   */
  record Step(long start, long firstSlice, ShardCounts counts) {}

  /**
   * A collection's steps, oldest first. Kept on the heap, so that only sketches are read from disk.
   */
  record Index(List<Step> steps) {}

  private final Shelf<KeySketch> sketches;
  private final Shelf<Index> indexes;
  private final KeyLimits limits;

  KeyWindows(Shelves shelves, KeyLimits limits) {
    this.sketches = shelves.open("sketch", KeySketch.class);
    this.indexes = shelves.openMirrored("step", Index.class);
    this.limits = limits;
  }

  void add(Summary.Writes writes) {
    long start = writes.slice() - writes.slice() % limits.stepSeconds();
    NavigableMap<Long, Step> steps = new TreeMap<>();
    stepsOf(writes.namespace()).forEach(step -> steps.put(step.start, step));
    steps.merge(
        start,
        new Step(start, writes.slice(), writes.counts()),
        (a, b) -> new Step(start, Math.min(a.firstSlice, b.firstSlice), a.counts.plus(b.counts)));
    indexes.put(writes.namespace(), new Index(List.copyOf(steps.values())));
    if (writes.sketch() != null) {
      sketches.merge(key(writes.namespace(), start), writes.sketch(), KeySketch::plus);
    }
  }

  List<String> namespaces() {
    return indexes.keys("");
  }

  /** Of the steps that overlap the last seconds, oldest first. */
  List<KeySketch> sketches(String namespace, long now, long seconds) {
    return overlapping(namespace, now - seconds).stream()
        .map(step -> sketches.get(key(namespace, step.start)))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Each shard's writes per second over the same steps, counted from the first write in them. */
  Map<String, Double> rates(String namespace, long now, long seconds) {
    List<Step> steps = overlapping(namespace, now - seconds);
    Map<String, Double> rates = new TreeMap<>();
    for (Step step : steps) {
      step.counts
          .byShard()
          .forEach(
              (shard, counts) ->
                  rates.merge(
                      shard,
                      (double) counts.total()
                          / Math.max(Slices.SECONDS, now - steps.get(0).firstSlice),
                      Double::sum));
    }
    return rates;
  }

  void clear() {
    expire(Long.MAX_VALUE);
  }

  void expire(long now) {
    for (String namespace : namespaces()) {
      List<Step> kept = overlapping(namespace, now - limits.windowSeconds());
      List<Step> all = stepsOf(namespace);
      all.subList(0, all.size() - kept.size())
          .forEach(step -> sketches.delete(key(namespace, step.start)));
      if (kept.isEmpty()) {
        indexes.delete(namespace);
      } else {
        indexes.put(namespace, new Index(kept));
      }
    }
  }

  private List<Step> overlapping(String namespace, long from) {
    return stepsOf(namespace).stream()
        .filter(step -> step.start + limits.stepSeconds() > from)
        .toList();
  }

  private List<Step> stepsOf(String namespace) {
    Index index = indexes.get(namespace);
    return index == null ? List.of() : index.steps;
  }

  private static String key(String namespace, long step) {
    return namespace + '\0' + Slices.key(step);
  }
}
