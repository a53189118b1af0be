package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each collection's sketches for up to a week, in at most 32 eras. An era starts as one slice and
 * doubles whenever there are too many, so a young monitor has as large a sample as an old one.
 */
final class Archive {
  private static final int MAX_ERAS = 32;
  private static final long WEEK = Duration.ofDays(7).toSeconds();

  /** Once a week fits, old eras leave and none grows further. */
  private static final long MAX_ERA_SECONDS = Slices.SECONDS << 11;

  /** A long era's sketch is far larger than most slices', so it is rewritten once for this many. */
  private static final int MAX_LOOSE = 12;

  /**
   * @param from the first slice in it that had writes
   * @param until the end of the last
   * @param loose how many sketches are stored beside its own, and not yet merged into them
   */
  record Era(long from, long until, long writes, Set<KeyPattern> keys, int loose) {
    Era plus(Era other) {
      return new Era(
          Math.min(from, other.from),
          Math.max(until, other.until),
          writes + other.writes,
          Stream.concat(keys.stream(), other.keys.stream()).collect(Collectors.toUnmodifiableSet()),
          loose);
    }

    Era withLoose(int count) {
      return new Era(from, until, writes, keys, count);
    }
  }

  /** The eras by their start. For a while after a doubling, older ones are still shorter. */
  record Index(long eraSeconds, NavigableMap<Long, Era> eras) {}

  private final Shelf<Index> indexes;
  private final Shelf<KeySketch> sketches;
  private final Shelf<KeySketch> loose;

  /** When each name last lost its collection. What was written before is another collection's. */
  private final Shelf<ClusterTime> drops;

  Archive(Shelves shelves) {
    indexes = shelves.open("era", Index.class);
    sketches = shelves.open("era-sketch", KeySketch.class);
    loose = shelves.open("era-loose", KeySketch.class);
    drops = shelves.openMirrored("era-drop", ClusterTime.class);
  }

  void add(
      String namespace, long firstSlice, long lastSlice, long writes, @Nullable KeySketch sketch) {
    ClusterTime dropped = drops.get(namespace);
    if (dropped != null && firstSlice <= dropped.seconds()) {
      return;
    }
    Index before =
        requireNonNullElse(indexes.get(namespace), new Index(Slices.SECONDS, new TreeMap<>()));
    var index = new Index(before.eraSeconds, new TreeMap<>(before.eras));
    put(
        namespace,
        index,
        new Era(
            firstSlice,
            lastSlice + Slices.SECONDS,
            writes,
            sketch == null ? Set.of() : Set.of(sketch.pattern()),
            0),
        sketch == null ? List.of() : List.of(sketch.ofAnyVersion()));
    long newest = index.eras.lastEntry().getValue().until;
    while (index.eras.firstEntry().getValue().from < newest - WEEK) {
      delete(namespace, index.eras.pollFirstEntry());
    }
    while (index.eraSeconds < MAX_ERA_SECONDS
        && index.eras.lastKey() - index.eras.firstKey() >= MAX_ERAS * index.eraSeconds) {
      index = new Index(2 * index.eraSeconds, index.eras);
    }
    // One merge for each slice, or all collections would stop the judge at once to double.
    boolean merged = mergeNewestShortEra(namespace, index);
    while (merged && index.eras.size() > MAX_ERAS) {
      merged = mergeNewestShortEra(namespace, index);
    }
    settle(namespace, index);
    indexes.put(namespace, index);
  }

  /** Only the newest era keeps loose sketches. */
  private void settle(String namespace, Index index) {
    for (Map.Entry<Long, Era> era : index.eras.entrySet()) {
      int allowed = era.getKey().equals(index.eras.lastKey()) ? MAX_LOOSE - 1 : 0;
      if (era.getValue().loose > allowed) {
        List<KeySketch> merged = read(namespace, era);
        // First, so that a reader on another thread never counts them twice.
        looseKeys(namespace, era).forEach(loose::delete);
        merged.forEach(
            sketch -> sketches.put(key(namespace, era.getKey(), sketch.pattern()), sketch));
        era.setValue(era.getValue().withLoose(0));
      }
    }
  }

  private boolean mergeNewestShortEra(String namespace, Index index) {
    for (long start : index.eras.descendingKeySet()) {
      if (start % index.eraSeconds != 0) {
        Map.Entry<Long, Era> era = Map.entry(start, requireNonNull(index.eras.remove(start)));
        put(namespace, index, era.getValue(), take(namespace, era));
        return true;
      }
    }
    return false;
  }

  /** Oldest first. */
  List<Traffic.Era> erasOf(String namespace) {
    Index index = indexes.get(namespace);
    return index == null
        ? List.of()
        : index.eras.entrySet().stream()
            .map(
                era ->
                    new Traffic.Era(
                        era.getValue().from,
                        era.getValue().until,
                        era.getValue().writes,
                        read(namespace, era)))
            .toList();
  }

  /** A drop may come again, or after later writes from another partition. */
  void drop(String namespace, ClusterTime time) {
    drops.merge(namespace, time, ClusterTime::max);
    deleteFrom(namespace, era -> era.from <= time.seconds());
  }

  void forget(String namespace) {
    drops.delete(namespace);
    deleteFrom(namespace, era -> true);
  }

  private void deleteFrom(String namespace, Predicate<Era> test) {
    Index index = indexes.get(namespace);
    if (index == null) {
      return;
    }
    NavigableMap<Long, Era> kept = new TreeMap<>(index.eras);
    for (Map.Entry<Long, Era> era : index.eras.entrySet()) {
      if (test.test(era.getValue())) {
        delete(namespace, era);
        kept.remove(era.getKey());
      }
    }
    if (kept.isEmpty()) {
      indexes.delete(namespace);
    } else {
      indexes.put(namespace, new Index(index.eraSeconds, kept));
    }
  }

  private void put(String namespace, Index index, Era era, List<KeySketch> itsSketches) {
    long start = era.from - era.from % index.eraSeconds;
    Era before = index.eras.get(start);
    int count = before == null ? 0 : before.loose;
    boolean isLong = index.eraSeconds > MAX_LOOSE * Slices.SECONDS;
    for (KeySketch sketch : itsSketches) {
      if (before == null || !before.keys.contains(sketch.pattern())) {
        sketches.put(key(namespace, start, sketch.pattern()), sketch);
      } else if (isLong) {
        loose.put(key(namespace, start, count++), sketch);
      } else {
        sketches.merge(key(namespace, start, sketch.pattern()), sketch, KeySketch::plus);
      }
    }
    index.eras.put(start, (before == null ? era : before.plus(era)).withLoose(count));
  }

  private List<KeySketch> take(String namespace, Map.Entry<Long, Era> era) {
    List<KeySketch> taken = read(namespace, era);
    delete(namespace, era);
    return taken;
  }

  private void delete(String namespace, Map.Entry<Long, Era> era) {
    era.getValue().keys.forEach(pattern -> sketches.delete(key(namespace, era.getKey(), pattern)));
    looseKeys(namespace, era).forEach(loose::delete);
  }

  /** A reader on another thread may miss one that the judge has just merged away. */
  private List<KeySketch> read(String namespace, Map.Entry<Long, Era> era) {
    Map<String, KeySketch> byKey = new TreeMap<>();
    Stream.concat(
            era.getValue().keys.stream()
                .map(pattern -> sketches.get(key(namespace, era.getKey(), pattern))),
            looseKeys(namespace, era).map(loose::get))
        .filter(Objects::nonNull)
        .forEachOrdered(
            sketch -> byKey.merge(sketch.pattern().toString(), sketch, KeySketch::plus));
    return List.copyOf(byKey.values());
  }

  private static Stream<String> looseKeys(String namespace, Map.Entry<Long, Era> era) {
    return IntStream.range(0, era.getValue().loose)
        .mapToObj(number -> key(namespace, era.getKey(), number));
  }

  /**
   * @param part the key of a sketch of its own, or the number of a loose one
   */
  private static String key(String namespace, long start, Object part) {
    return namespace + '\0' + Slices.key(start) + part;
  }
}
