package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A key's values among a collection's stored documents, from the sample and the probes.
 *
 * @param takenAt in epoch seconds
 * @param distinct how many values the sample has, so at least that many are stored
 * @param largest the values of several documents, by their firm size
 * @param smallestShareSeen a value with less of the documents may be missed, unless it was probed
 */
public record StoredValues(
    long takenAt, int distinct, List<ValueSize> largest, double smallestShareSeen) {
  private static final int KEPT = 32;

  /** A sample holds many values, so two standard errors would let one pass for large by chance. */
  public static final double STANDARD_ERRORS = 3;

  /** From this many sampled documents on, a value's size exceeds its margin. */
  private static final double DOCUMENTS_TO_BE_SEEN = STANDARD_ERRORS * STANDARD_ERRORS + 1;

  /** Empty if the sample is, or lacks a field of the key. */
  public static Optional<StoredValues> of(KeyPattern key, StoredSample sample, double totalBytes) {
    StoredEvidence placed = StoredEvidence.of(key, sample, totalBytes).orElse(null);
    if (placed == null || sample.documents().isEmpty()) {
      return Optional.empty();
    }
    // A field of which only the hash is known is left out of a value.
    var known =
        new KeyPattern(key.fields().stream().takeWhile(sample.fields()::contains).toList(), -1);
    List<Weighted> raw = StoredEvidence.of(known, sample, totalBytes).orElseThrow().documents();
    Map<KeyValue, List<Weighted>> byPosition = new TreeMap<>();
    for (int i = 0; i < raw.size(); i++) {
      byPosition
          .computeIfAbsent(placed.documents().get(i).position(), position -> new ArrayList<>())
          .add(raw.get(i));
    }
    double sampledBytes = sample.documents().stream().mapToLong(StoredSample.Document::bytes).sum();
    double unread = Math.max(0, 1 - sampledBytes / Math.max(1, totalBytes));
    Map<KeyValue, ValueSize> sizes = new TreeMap<>();
    byPosition.forEach(
        (position, documents) -> {
          if (documents.size() > 1) {
            sizes.put(position, sampled(position, documents, totalBytes, unread));
          }
        });
    StoredSample.Probes probes = sample.probes();
    if (probes != null && probes.key().fields().equals(key.fields())) {
      for (StoredSample.Measured measured : probes.values()) {
        KeyValue position = key.position(measured.value());
        sizes.merge(
            position,
            new ValueSize(
                measured.value(),
                position,
                (double) measured.bytes(),
                (double) measured.margin(),
                measured.capped() ? ValueSize.Basis.AT_LEAST : ValueSize.Basis.MEASURED),
            (estimate, probe) ->
                measured.capped() && estimate.firmBytes() > probe.bytes() ? estimate : probe);
      }
    }
    return Optional.of(
        new StoredValues(
            sample.takenAt().seconds(),
            byPosition.size(),
            sizes.values().stream()
                .sorted(
                    Comparator.comparingDouble(ValueSize::firmBytes)
                        .thenComparingDouble(ValueSize::bytes)
                        .reversed())
                .limit(KEPT)
                .toList(),
            Math.min(1, unread * DOCUMENTS_TO_BE_SEEN / raw.size())));
  }

  /** The values whose firm size is over some size, largest first. */
  public List<ValueSize> over(double bytes) {
    return largest.stream().filter(value -> value.firmBytes() > bytes).toList();
  }

  public Optional<ValueSize> at(KeyValue position) {
    return largest.stream().filter(value -> value.position().equals(position)).findFirst();
  }

  /**
   * @param unread the share of the collection that is not in the sample
   */
  private static ValueSize sampled(
      KeyValue position, List<Weighted> documents, double totalBytes, double unread) {
    double bytes = documents.stream().mapToDouble(Weighted::weight).sum();
    double squares = documents.stream().mapToDouble(one -> one.weight() * one.weight()).sum();
    double others = Math.max(0, 1 - bytes / Math.max(1, totalBytes));
    return new ValueSize(
        documents.get(0).position(),
        position,
        bytes,
        STANDARD_ERRORS * Math.sqrt(squares * others * unread),
        ValueSize.Basis.SAMPLED);
  }
}
