package io.shardwatch.model.judge;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Slices;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.sketch.KeySketch;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** Each collection's counts and sketches over the key window, merged into steps on disk. */
final class KeyWindows {

  /** The steps of one collection that overlap a stretch of time, oldest first. */
  record Window(List<KeySketch> sketches, double rate) {}

  private final Shelf<Summary.Writes> steps;

  /** Which steps exist, so that no scan has to step over deleted ones. */
  private final Shelf<long[]> index;

  private final KeyLimits limits;

  KeyWindows(Shelves shelves, KeyLimits limits) {
    this.steps = shelves.open("step", Summary.Writes.class);
    this.index = shelves.openMirrored("step-index", long[].class);
    this.limits = limits;
  }

  void add(Summary.Writes writes) {
    long step = writes.slice() - writes.slice() % limits.stepSeconds();
    steps.merge(key(writes.namespace(), step), writes, Summary.Writes::plus);
    if (stepsOf(writes.namespace()).noneMatch(known -> known == step)) {
      index.put(
          writes.namespace(),
          LongStream.concat(stepsOf(writes.namespace()), LongStream.of(step)).sorted().toArray());
    }
  }

  List<String> namespaces() {
    return index.keys("");
  }

  Window window(String namespace, long now, long seconds) {
    List<Summary.Writes> parts =
        stepsOf(namespace)
            .filter(step -> overlaps(step, now - seconds))
            .mapToObj(step -> requireNonNull(steps.get(key(namespace, step))))
            .toList();
    if (parts.isEmpty()) {
      return new Window(List.of(), 0);
    }
    long writes = parts.stream().mapToLong(part -> part.counts().routed()).sum();
    return new Window(
        parts.stream().map(Summary.Writes::sketch).filter(Objects::nonNull).toList(),
        (double) writes / Math.max(Slices.SECONDS, now - parts.get(0).slice()));
  }

  void expire(long now) {
    long from = now - limits.windowSeconds();
    for (String namespace : namespaces()) {
      long[] kept = stepsOf(namespace).filter(step -> overlaps(step, from)).toArray();
      stepsOf(namespace)
          .filter(step -> !overlaps(step, from))
          .forEach(step -> steps.delete(key(namespace, step)));
      if (kept.length == 0) {
        index.delete(namespace);
      } else {
        index.put(namespace, kept);
      }
    }
  }

  private boolean overlaps(long step, long from) {
    return step + limits.stepSeconds() > from;
  }

  private LongStream stepsOf(String namespace) {
    long[] known = index.get(namespace);
    return known == null ? LongStream.empty() : Arrays.stream(known);
  }

  private static String key(String namespace, long step) {
    return namespace + '\0' + Slices.key(step);
  }
}
