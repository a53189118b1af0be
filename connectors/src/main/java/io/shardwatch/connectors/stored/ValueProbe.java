package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.connectors.stored.ValueReads.Extent;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.mongo.routing.StoredSample.Measured;
import io.shardwatch.model.rules.JumboLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures the key values that may be too large to move: those that flagged chunks start with, the
 * sample's largest, and where the sample is too coarse, the most written.
 */
record ValueProbe(
    ValueReads reads, KeyPattern key, StoredSample sample, double dataBytes, boolean hasOrphans) {
  static final int FLAGGED_CHUNKS = 5;
  static final int VALUES_OF_A_KIND = 3;
  static final Extent READ_LIMIT = new Extent(50_000, 16L << 20);
  static final long COUNT_LIMIT = 1_000_000;

  /** The least that MongoDB allows. It spares a small collection the look at its own. */
  private static final long MIN_CHUNK_BYTES = 1 << 20;

  /** With this many sampled documents, their mean size is known well enough to go by. */
  private static final int MIN_FOR_A_MEAN = 30;

  /** How far the mean size of the unread documents is taken to be from that of the first. */
  private static final double UNREAD_ALLOWANCE = 0.25;

  /** A read that fails loses only its own values. After a failed measurement, the rest wait. */
  StoredSample.@Nullable Probes run() {
    Long chunkSize =
        dataBytes < notableBytes(MIN_CHUNK_BYTES)
            ? null
            : Reading.of(reads::chunkSizeBytes).value();
    if (chunkSize == null) {
      return null;
    }
    double notable = notableBytes(chunkSize);
    StoredValues stored =
        dataBytes < notable ? null : StoredValues.of(key, sample, dataBytes).orElse(null);
    if (stored == null) {
      return null;
    }
    List<Measured> measured = new ArrayList<>();
    for (KeyValue value : suspects(stored, notable)) {
      Reading<Optional<Measured>> size =
          Reading.of(() -> KeyRange.only(key.position(value)).map(range -> measure(value, range)));
      Optional<Measured> found = size.value();
      if (found == null) {
        break;
      }
      found.ifPresent(measured::add);
    }
    return measured.isEmpty() ? null : new StoredSample.Probes(key, List.copyOf(measured));
  }

  private static double notableBytes(long chunkSize) {
    return JumboLimits.DEFAULT.share() * Storage.unmovableBytes(chunkSize);
  }

  private List<KeyValue> suspects(StoredValues stored, double notable) {
    Stream<KeyValue> flagged = orNone(() -> reads.firstInFlaggedChunks(FLAGGED_CHUNKS)).stream();
    Stream<KeyValue> sampled =
        stored.largest().stream()
            .filter(value -> value.bytes() + value.margin() >= notable)
            .map(ValueSize::value)
            .limit(VALUES_OF_A_KIND);
    Stream<KeyValue> written =
        stored.smallestShareSeen() * dataBytes > notable
            ? mostOften(orNone(reads::written))
            : Stream.empty();
    return Stream.of(flagged, sampled, written)
        .flatMap(values -> values.map(Abbreviation::of))
        .filter(value -> !Abbreviation.isCut(value))
        .distinct()
        .toList();
  }

  private Measured measure(KeyValue value, KeyRange range) {
    Extent read = reads.read(range, READ_LIMIT);
    double mean = (double) read.bytes() / Math.max(1, read.documents());
    if (read.documents() < READ_LIMIT.documents() && read.bytes() < READ_LIMIT.bytes()) {
      // Whatever the sizes say, since a shard counts its orphans only a moment after a migration.
      long owned = reads.countOwned(value, READ_LIMIT.documents());
      return new Measured(value, Math.round(owned * mean), 0, false);
    }
    // Under a hashed key the owned count reads each document, so it is made only where it must be.
    long count =
        hasOrphans
            ? reads.countOwned(value, COUNT_LIMIT)
            : Math.max(read.documents(), reads.count(range, COUNT_LIMIT));
    long seen = Math.min(count, read.documents());
    List<StoredSample.Document> sampled =
        sample.documents().stream()
            .filter(one -> key.valueIn(sample.fieldsOf(one)).equals(value))
            .toList();
    if (sampled.size() >= MIN_FOR_A_MEAN) {
      // The first documents are the oldest, and the sampled ones are of all ages.
      double weight = sampled.stream().mapToDouble(sample::weightOf).sum();
      double sampledMean =
          sampled.stream().mapToDouble(one -> sample.weightOf(one) * one.bytes()).sum() / weight;
      double squares =
          sampled.stream()
              .mapToDouble(one -> Math.pow(sample.weightOf(one) * (one.bytes() - sampledMean), 2))
              .sum();
      return new Measured(
          value,
          Math.round(Math.max(seen * mean, count * sampledMean)),
          Math.round(count * StoredValues.STANDARD_ERRORS * Math.sqrt(squares) / weight),
          count >= COUNT_LIMIT);
    }

    return new Measured(
        value,
        Math.round(count * mean),
        Math.round((count - seen) * UNREAD_ALLOWANCE * mean),
        count >= COUNT_LIMIT);
  }

  private static Stream<KeyValue> mostOften(List<KeyValue> values) {
    return values.stream()
        .collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(value -> value.getValue() > 1)
        .sorted(Map.Entry.<KeyValue, Long>comparingByValue().reversed())
        .limit(VALUES_OF_A_KIND)
        .map(Map.Entry::getKey);
  }

  private static List<KeyValue> orNone(Supplier<List<KeyValue>> read) {
    return requireNonNullElse(Reading.of(read).value(), List.of());
  }

  /**
   * The sample as it is passed on: calibrated, and with its probes if the collection is sharded.
   */
  static StoredSample complete(
      StoredSample drawn, Watched collection, List<ShardSize> shards, Reads reads) {
    double bytes = (double) ShardSize.total(shards).dataBytes();
    StoredSample sample =
        drawn.calibratedTo(
            bytes / Math.max(1, shards.stream().mapToLong(ShardSize::ownedDocuments).sum()));
    KeyPattern key = collection.key();
    boolean orphans = shards.stream().anyMatch(shard -> shard.orphans() > 0);
    return key == null
        ? sample
        : sample.with(
            sample.documents(),
            new ValueProbe(reads.valuesOf(collection, key), key, sample, bytes, orphans).run());
  }
}
