package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.summary.sketch.KeySketch.FieldCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Samples every field of whole documents, so that keys can be tried that nobody has named. It draws
 * the same writes as a {@link KeySketcher}, and counts in all of them what makes a field unfit.
 */
public final class FieldSampler {
  public static final int MAX_FIELDS = 64;

  /** Bounds the sample's memory. A value that is cut short can still be hashed. */
  private static final int MAX_VALUE_BYTES = 64;

  /** Documents that use values as names would have no end of paths. */
  private static final int MAX_PATHS = 1000;

  private static final class Path {
    private final String name;
    private final @Nullable Path parent;
    private final Map<String, Path> children = new HashMap<>();
    private FieldCounts counts = FieldCounts.NONE;
    private long present;
    private boolean sampled;

    Path(String name, @Nullable Path parent) {
      this.name = name;
      this.parent = parent;
    }

    /** A path through an array is as unfit for a key as an array itself. */
    long arrays() {
      return counts.arrays() + (parent == null ? 0 : parent.arrays());
    }
  }

  private final Path root = new Path("", null);
  private final List<Path> columns = new ArrayList<>();
  private final Map<String, Long> changes = new HashMap<>();
  private final RowSample.Builder sample;
  private int paths;
  private long documents;
  private long bytes;
  private boolean overflowed;

  /**
   * @param wanted fields that come before those that are met first
   */
  public FieldSampler(List<String> wanted, int sampleSize) {
    sample = new RowSample.Builder(sampleSize);
    for (String field : wanted) {
      Path path = root;
      for (String name : field.split("\\.", -1)) {
        path = path == null ? null : childOf(path, name);
      }
      if (path != null) {
        admit(path);
      }
    }
  }

  public void add(FeedRecord.Write write) {
    for (String path : write.changedFields()) {
      if (changes.size() < MAX_PATHS || changes.containsKey(path)) {
        changes.merge(path, 1L, Long::sum);
      }
    }
    BsonDocument document = write.document();
    if (document == null || write.operation() != Operation.INSERT) {
      return;
    }
    documents++;
    bytes += write.bytes();
    count(document, root);
    if (sample.wants(KeySketcher.drawOf(write))) {
      KeyValue values = patternOf(columns).valueIn(document);
      BsonValue[] kept =
          IntStream.range(0, values.size())
              .mapToObj(i -> values.field(i).isArray() ? new BsonArray() : values.field(i))
              .map(value -> Abbreviation.of(KeyValue.of(value).checked(), MAX_VALUE_BYTES).field(0))
              .toArray(BsonValue[]::new);
      sample.add(KeySketcher.rowOf(write, KeyValue.of(kept), Route.NOWHERE));
    }
  }

  /** Whether there were more fields than it samples. */
  public boolean hasOverflowed() {
    return overflowed;
  }

  /** As if one key had all the fields that other sketches lack. Empty if there are none. */
  public Optional<KeySketch> build(Collection<KeySketch> others) {
    Set<String> known =
        others.stream()
            .flatMap(other -> other.pattern().withId().fields().stream())
            .collect(Collectors.toSet());
    List<Path> kept =
        columns.stream().filter(path -> path.present > 0 && !known.contains(path.name)).toList();
    if (kept.isEmpty()) {
      return Optional.empty();
    }
    int[] places = kept.stream().mapToInt(columns::indexOf).toArray();
    return Optional.of(
        new KeySketch(
            patternOf(kept),
            ClusterTime.BEGINNING,
            List.of(KeySketch.Level.uncounted(kept.size(), documents, bytes)),
            documents,
            DistinctCount.NONE,
            sample.build().map(row -> row.withKey(valuesAt(places, row.key()))),
            RowSample.NONE,
            kept.stream().map(this::countsOf).toList()));
  }

  private void count(BsonDocument document, Path parent) {
    document.forEach(
        (name, value) -> {
          Path path = childOf(parent, name);
          if (path == null || value.isNull()) {
            return;
          }
          path.present++;
          path.counts = path.counts.plus(FieldCounts.of(value));
          if (value instanceof BsonDocument nested) {
            count(nested, path);
          } else if (!value.isArray()) {
            admit(path);
          }
        });
  }

  /** Null for a name that no key can have, or that there is no room for. */
  private @Nullable Path childOf(Path parent, String name) {
    Path child = parent.children.get(name);
    if (child == null && paths < MAX_PATHS && !name.contains(".") && KeyPattern.isFieldPath(name)) {
      child = new Path(parent.name.isEmpty() ? name : parent.name + '.' + name, parent);
      parent.children.put(name, child);
      overflowed |= ++paths == MAX_PATHS;
    }
    return child;
  }

  private void admit(Path path) {
    if (!path.sampled && columns.size() < MAX_FIELDS) {
      path.sampled = true;
      columns.add(path);
    }
    overflowed |= !path.sampled;
  }

  private FieldCounts countsOf(Path path) {
    long updates =
        changes.entrySet().stream()
            .filter(change -> KeyPattern.overlap(change.getKey(), path.name))
            .mapToLong(Map.Entry::getValue)
            .sum();
    return new FieldCounts(
        documents - path.present, path.arrays(), path.counts.fractions(), updates);
  }

  /** A row lacks the fields that were first met after it. */
  private static KeyValue valuesAt(int[] places, KeyValue all) {
    return KeyValue.of(
        Arrays.stream(places)
            .mapToObj(place -> place < all.size() ? all.field(place) : BsonNull.VALUE)
            .toArray(BsonValue[]::new));
  }

  private static KeyPattern patternOf(List<Path> fields) {
    return new KeyPattern(fields.stream().map(path -> path.name).toList(), -1);
  }
}
