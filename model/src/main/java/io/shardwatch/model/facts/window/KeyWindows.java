package io.shardwatch.model.facts.window;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each collection's counts and sketches over the key window, merged into steps on disk. */
public final class KeyWindows {

  /**
   * @param firstSlice the first slice in the step that had writes
   * @param writes the routed ones
   * @param candidates the further keys that it has sketches of
   */
  record Step(long start, long firstSlice, long writes, List<KeyPattern> candidates) {
    Step plus(Step other) {
      return new Step(
          start,
          Math.min(firstSlice, other.firstSlice),
          writes + other.writes,
          Stream.concat(candidates.stream(), other.candidates.stream()).distinct().toList());
    }
  }

  /** The latest steps in which the load has been spread as it is now. */
  public record Steady(Traffic traffic, Map<String, Double> writesByShard) {}

  /**
   * Steps whose shares by shard differ by more than this, and by more than chance, are of another
   * time.
   */
  private static final double MAX_SHIFT = 0.03;

  /** Twice the usual time between two samples of the stored documents. */
  public static final long PLANNED_SECONDS = 3600;

  /**
   * A collection's steps, oldest first. Kept on the heap, so that only sketches and counts are read
   * from disk.
   */
  record Index(List<Step> steps) {
    static final Index EMPTY = new Index(List.of());

    Index plus(Index other) {
      NavigableMap<Long, Step> both = new TreeMap<>();
      steps.forEach(step -> both.put(step.start, step));
      other.steps.forEach(step -> both.merge(step.start, step, Step::plus));
      return new Index(List.copyOf(both.values()));
    }
  }

  /** A collection's sketches, by the end of their steps. */
  public record Sketches(NavigableMap<Long, KeySketch> byEnd) {
    /** Oldest first. None unless the newest is of the collection's present key. */
    public List<KeySketch> under(CatalogEntry.@Nullable Layout layout) {
      List<KeySketch> steps = KeySketch.ofNewestKey(List.copyOf(byEnd.values()));
      return layout == null
              || steps.isEmpty()
              || !steps.get(0).pattern().equals(layout.pattern())
              || layout.since().isAfter(steps.get(0).since())
          ? List.of()
          : steps;
    }

    /** Of the steps that reach past that time. */
    public Sketches after(long second) {
      return new Sketches(byEnd.tailMap(second, false));
    }

    /** Of the steps that had ended by that time. */
    public Sketches until(long second) {
      return new Sketches(byEnd.headMap(second, true));
    }
  }

  private final Shelf<KeySketch> sketches;
  private final Shelf<Index> indexes;

  private final Shelf<ShardCounts> counts;

  private final long windowSeconds;
  private final long stepSeconds;

  public KeyWindows(Shelves shelves, long windowSeconds, long stepSeconds) {
    this.sketches = shelves.open("sketch", KeySketch.class);
    this.indexes = shelves.openMirrored("key-step", Index.class);
    this.counts = shelves.open("step-counts", ShardCounts.class);
    this.windowSeconds = windowSeconds;
    this.stepSeconds = stepSeconds;
  }

  public void add(Summary.Writes writes) {
    if (writes.isSketched()) {
      Summary.Span span = writes.sketched();
      long start = startOf(span.from());
      boolean isNew = addStep(writes.namespace(), start, span.from(), span.counts(), List.of());
      if (writes.sketch() != null) {
        addTo(sketches, key(writes.namespace(), start), writes.sketch(), KeySketch::plus, isNew);
      }
    }
  }

  public void add(Summary.Candidate candidate) {
    KeyPattern pattern = candidate.sketch().pattern();
    long start = startOf(candidate.slice());
    addStep(candidate.namespace(), start, candidate.slice(), ShardCounts.NONE, List.of(pattern));
    sketches.merge(
        key(candidate.namespace(), start) + pattern, candidate.sketch(), KeySketch::plus);
  }

  /** Adds a slice to the step with that start, and says whether the step is new. */
  public boolean addStep(
      String namespace, long start, long slice, ShardCounts more, List<KeyPattern> candidates) {

    boolean isNew = stepsOf(namespace).stream().noneMatch(step -> step.start == start);
    addTo(counts, key(namespace, start), more, ShardCounts::plus, isNew);
    indexes.merge(
        namespace,
        new Index(List.of(new Step(start, slice, more.routed(), candidates))),
        Index::plus);
    return isNew;
  }

  /** Looking on disk for what is not there would cost as much as the write. */
  private static <V> void addTo(
      Shelf<V> shelf, String key, V value, BinaryOperator<V> plus, boolean isNew) {
    if (isNew) {
      shelf.put(key, value);
    } else {
      shelf.merge(key, value, plus);
    }
  }

  public List<String> namespaces() {
    return indexes.keys("");
  }

  /** Of the steps that overlap the last seconds. */
  public Sketches sketches(String namespace, long now, long seconds) {
    NavigableMap<Long, KeySketch> byEnd = new TreeMap<>();
    for (Step step : overlapping(namespace, now - seconds)) {
      KeySketch sketch = sketches.get(key(namespace, step.start));
      if (sketch != null) {
        byEnd.put(step.start + stepSeconds, sketch);
      }
    }
    return new Sketches(byEnd);
  }

  /** Of each collection that has steps in the key window. */
  public Map<String, Double> rates(long now) {
    Map<String, Double> rates = new TreeMap<>();
    for (String namespace : namespaces()) {
      if (!overlapping(namespace, now - windowSeconds).isEmpty()) {
        rates.put(namespace, rate(namespace, now, windowSeconds));
      }
    }
    return rates;
  }

  /** The writes per second over the same steps, counted from the first write in them. */
  public double rate(String namespace, long now, long seconds) {
    List<Step> steps =
        overlapping(namespace, now - seconds).stream().filter(step -> step.start < now).toList();
    return steps.isEmpty()
        ? 0
        : (double) steps.stream().mapToLong(Step::writes).sum()
            / Math.max(Slices.SECONDS, now - steps.get(0).firstSlice);
  }

  /**
   * At least the last seconds, and further back for as long as the shards' shares were the same. A
   * longer sample is less noisy, but one from before a shift would misplace the load.
   *
   * @param key the collection's present one; steps under another are left out
   */
  public Steady steady(String namespace, @Nullable KeyPattern key, long now, long seconds) {
    List<Step> all = overlapping(namespace, now - windowSeconds);
    List<Step> recent = overlapping(namespace, now - seconds);
    ShardCounts latest =
        ShardCounts.sum(recent.stream().map(step -> countsOf(namespace, step)).toList());
    Deque<Traffic.Era> eras = new ArrayDeque<>();
    Map<String, Double> writes = new TreeMap<>();
    for (int i = all.size() - 1;
        i >= 0
            && (i >= all.size() - recent.size()
                || areAlike(countsOf(namespace, all.get(i)), latest));
        i--) {
      Step step = all.get(i);
      List<KeySketch> found =
          keysOf(namespace, step).map(sketches::get).filter(Objects::nonNull).toList();
      if (key != null && found.stream().noneMatch(sketch -> sketch.pattern().equals(key))) {
        continue;
      }
      long until =
          Math.max(step.firstSlice + Slices.SECONDS, Math.min(now, step.start + stepSeconds));
      eras.addFirst(new Traffic.Era(step.firstSlice, until, step.writes, found));
      countsOf(namespace, step)
          .byShard()
          .forEach((shard, its) -> writes.merge(shard, (double) its.total(), Double::sum));
    }
    return new Steady(new Traffic(List.copyOf(eras)), writes);
  }

  private static boolean areAlike(ShardCounts some, ShardCounts others) {
    if (some.routed() == 0 || others.routed() == 0) {
      return true;
    }
    Set<String> shards = new TreeSet<>(some.byShard().keySet());
    shards.addAll(others.byShard().keySet());
    double shift =
        shards.stream()
                .mapToDouble(
                    shard ->
                        Math.abs(
                            (double) some.on(shard) / some.routed()
                                - (double) others.on(shard) / others.routed()))
                .sum()
            / 2;
    return shift
        <= MAX_SHIFT + Math.sqrt((double) shards.size() / Math.min(some.routed(), others.routed()));
  }

  /** A reader on another thread may miss those of a step that has just expired. */
  public ShardCounts countsOf(String namespace, long end) {
    return requireNonNullElse(counts.get(key(namespace, end - stepSeconds)), ShardCounts.NONE);
  }

  private ShardCounts countsOf(String namespace, Step step) {
    return countsOf(namespace, step.start + stepSeconds);
  }

  private static Stream<String> keysOf(String namespace, Step step) {
    String own = key(namespace, step.start);
    return Stream.concat(
        Stream.of(own), step.candidates.stream().map(pattern -> own + pattern).sorted());
  }

  public void clear() {
    expire(Long.MAX_VALUE, Set.of());
  }

  /**
   * @param planned the collections whose inserts a plan must add to their stored sample
   */
  public void expire(long now, Set<String> planned) {
    for (String namespace : namespaces()) {
      List<Step> all = stepsOf(namespace);
      List<Step> kept =
          overlapping(
              namespace,
              now - Math.max(windowSeconds, planned.contains(namespace) ? PLANNED_SECONDS : 0));
      for (Step step : all.subList(0, all.size() - kept.size())) {
        counts.delete(key(namespace, step.start));
        keysOf(namespace, step).forEach(sketches::delete);
      }
      if (kept.isEmpty()) {
        indexes.delete(namespace);
      } else {
        indexes.put(namespace, new Index(kept));
      }
    }
  }

  private List<Step> overlapping(String namespace, long from) {
    return stepsOf(namespace).stream().filter(step -> step.start + stepSeconds > from).toList();
  }

  private List<Step> stepsOf(String namespace) {
    return requireNonNullElse(indexes.get(namespace), Index.EMPTY).steps;
  }

  private static String key(String namespace, long step) {
    return namespace + '\0' + Slices.key(step);
  }

  private long startOf(long slice) {
    return slice - slice % stepSeconds;
  }
}
