package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The chunks that MongoDB has flagged, by what they need.
 *
 * @param divisible those that a split will do for
 * @param stuck those that one value fills
 * @param faults those values
 */
record JumboChunks(List<KeyRange> divisible, List<KeyRange> stuck, List<KeyFault> faults) {
  static final JumboChunks NONE = new JumboChunks(List.of(), List.of(), List.of());

  private static final int MIN_DOCUMENTS = 3;

  static JumboChunks of(CollectionEvidence collection) {
    KeyPattern key = requireNonNull(collection.currentKey());
    List<KeyValue> stored =
        collection.storedUnder(key).stream()
            .flatMap(evidence -> evidence.documents().stream())
            .map(Weighted::position)
            .toList();
    Map<List<KeyValue>, KeyValue> written = new HashMap<>();
    KeyEvidence.of(key, collection.tracked())
        .ifPresent(
            evidence ->
                evidence
                    .sample()
                    .forEach(
                        point ->
                            written.put(
                                List.of(point.position(), point.row().id()), point.position())));
    Set<KeyValue> oversized = collection.oversizedUnder(key);
    List<KeyRange> divisible = new ArrayList<>();
    List<KeyRange> stuck = new ArrayList<>();
    List<KeyFault> faults = new ArrayList<>();
    for (KeyRange chunk : collection.storage().jumboRanges()) {
      List<KeyValue> inside = stored.stream().filter(chunk::contains).toList();
      Optional<KeyValue> filling =
          oversized.stream()
              .filter(chunk::contains)
              .min(Comparator.naturalOrder())
              .or(
                  () ->
                      majorityOf(
                          inside.size() >= MIN_DOCUMENTS
                              ? inside
                              : written.values().stream().filter(chunk::contains).toList()));
      (filling.isPresent() ? stuck : divisible).add(chunk);
      filling.ifPresent(position -> faults.add(new KeyFault.Indivisible(position)));
    }
    return new JumboChunks(divisible, stuck, faults);
  }

  private static Optional<KeyValue> majorityOf(List<KeyValue> documents) {
    return documents.stream()
        .collect(Collectors.groupingBy(position -> position, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(
            value -> value.getValue() >= MIN_DOCUMENTS && 2 * value.getValue() >= documents.size())
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
