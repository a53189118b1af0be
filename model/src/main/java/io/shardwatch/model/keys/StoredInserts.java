package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a collection's stored sample stand in for writes that are too few, as if each document were
 * an insert.
 *
 * @param rate its real writes per second, at which the inserts are taken to come
 * @param orderBy the field that tells their order, if the user has named one
 */
public record StoredInserts(double rate, @Nullable String orderBy) {
  /** An idle collection's plan needs shares of some rate, and this one heats no shard. */
  private static final double IDLE_RATE = 1e-6;

  /** Making up fully for the few smallest documents would leave too few of the rest. */
  private static final double MAX_THINNING = 4;

  /** For all keys or for none, so that they are judged alike. */
  public CollectionEvidence fillIn(CollectionEvidence collection) {
    if (collection.traffic().export() != null || collection.hasEnoughWrites()) {
      return collection;
    }
    CollectionEvidence stored = instead(collection);
    return stored.hasEnoughWrites() ? stored : collection;
  }

  /** Replaces the writes, however many there are. Without a sample of its key, nothing changes. */
  public CollectionEvidence instead(CollectionEvidence collection) {
    StoredSample sample = collection.sample();
    KeyPattern current = collection.currentKey();
    if (sample == null
        || sample.documents().isEmpty()
        || (current != null && !sample.fields().containsAll(current.fields()))) {
      return collection;
    }
    // The names in a sample have dots, as no document's own may.
    Stream<KeyPattern> nested =
        sample.fields().stream()
            .filter(field -> field.contains("."))
            .map(field -> new KeyPattern(List.of(field), -1));
    var sampler =
        new DocumentSampler(
            Stream.concat(Stream.ofNullable(current), nested).toList(), List.of(), orderBy);
    evenlyDrawn(sample)
        .forEach(document -> sampler.add(sample.fieldsOf(document), document.bytes()));
    Traffic traffic =
        sampler.traffic(
            Math.round(sampler.count() / Math.max(IDLE_RATE, rate)), Traffic.Source.STORED, 0);
    return collection.with(
        traffic,
        traffic.tracked().stream()
            .map(key -> key.pattern().equals(current) ? key.placedBy(collection.placement()) : key)
            .toList(),
        Map.of());
  }

  /** Drops documents of the sizes that the sample favoured, so that each counts the same. */
  private static List<StoredSample.Document> evenlyDrawn(StoredSample sample) {
    DoubleSummaryStatistics weights =
        sample.documents().stream().mapToDouble(sample::weightOf).summaryStatistics();
    double whole = Math.min(weights.getMax(), MAX_THINNING * weights.getAverage());
    List<StoredSample.Document> kept = new ArrayList<>();
    double due = 0;
    for (StoredSample.Document document : sample.documents()) {
      due += Math.min(1, sample.weightOf(document) / whole);
      if (due >= 1) {
        due--;
        kept.add(document);
      }
    }
    return kept;
  }
}
