package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.BsonValue;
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

  /** For all keys if there are too few writes, and else for the candidates that too few show. */
  public CollectionEvidence fillIn(CollectionEvidence collection) {
    if (collection.traffic().export() != null) {
      return collection;
    }
    if (!collection.hasEnoughWrites()) {
      CollectionEvidence stored = instead(collection);
      return stored.hasEnoughWrites() ? stored : collection;
    }
    long needed = collection.limits().minWrites();
    List<KeyPattern> unseen =
        collection.candidates().stream()
            .filter(
                key ->
                    KeyEvidence.of(key, collection.tracked())
                        .filter(seen -> seen.writes() >= needed)
                        .isEmpty())
            .toList();
    List<KeyEvidence> stored =
        unseen.isEmpty()
            ? List.of()
            : instead(collection).tracked().stream()
                .filter(
                    evidence -> unseen.contains(evidence.pattern()) && evidence.writes() >= needed)
                .toList();
    return collection.with(
        collection.traffic(),
        Stream.concat(collection.tracked().stream(), stored.stream()).toList(),
        collection.rates());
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
    List<KeyPattern> candidates =
        collection.candidates().stream()
            .filter(key -> sample.fields().containsAll(key.fields()))
            .toList();
    var sampler =
        new DocumentSampler(
            Stream.concat(Stream.ofNullable(current), candidates.stream()).toList(),
            orderBy == null ? clockIn(sample, candidates) : orderBy);
    evenlyDrawn(sample)
        .forEach(document -> sampler.add(sample.fieldsOf(document), document.bytes()));
    Traffic traffic =
        sampler.traffic(Math.round(sampler.count() / Math.max(IDLE_RATE, rate)), true);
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

  /**
   * A sample has no order of its own. Without ObjectIds as {@code _id}, a candidate's field of
   * times is taken to rise, since recommending it would be the worse mistake.
   */
  private static @Nullable String clockIn(StoredSample sample, List<KeyPattern> candidates) {
    if (sample.valuesOf("_id").stream().allMatch(BsonValue::isObjectId)) {
      return null;
    }
    return candidates.stream()
        .flatMap(key -> key.fields().stream())
        .filter(
            field ->
                sample.valuesOf(field).stream()
                    .allMatch(value -> value.isDateTime() || value.isTimestamp()))
        .findFirst()
        .orElse(null);
  }
}
