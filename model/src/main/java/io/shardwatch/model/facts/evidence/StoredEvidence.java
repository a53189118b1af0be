package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.bson.BsonInt64;
import org.bson.BsonValue;

/**
 * One key's view of a collection's stored documents.
 *
 * @param documents each sampled one, with the bytes that it stands for
 * @param assumed whether the hashed field is not in the sample, and {@code _id} stands in for it
 */
public record StoredEvidence(List<Weighted> documents, boolean assumed) {
  /** Empty if the sample lacks a field that the key needs in order. */
  public static Optional<StoredEvidence> of(
      KeyPattern key, StoredSample sample, double totalBytes) {
    List<Function<KeyValue, BsonValue>> readers = new ArrayList<>();
    boolean assumed = false;
    for (int i = 0; i < key.size(); i++) {
      String field = key.fields().get(i);
      int raw = sample.fields().indexOf(field);
      int hash = sample.hashedFields().indexOf(field);
      if (i != key.hashedField()) {
        if (raw < 0) {
          return Optional.empty();
        }
        readers.add(values -> values.field(raw));
      } else if (raw < 0 && hash >= 0) {
        // An array has no hash. It blocks the key, so any stand-in will do.
        int column = sample.fields().size() + hash;
        readers.add(
            values -> values.field(column).isInt64() ? values.field(column) : new BsonInt64(0));
      } else {
        int source = raw < 0 ? sample.fields().indexOf("_id") : raw;
        assumed = raw < 0;
        readers.add(values -> new BsonInt64(Abbreviation.hashOf(values.field(source))));
      }
    }
    ToDoubleFunction<StoredSample.Document> bytesOf = one -> sample.weightOf(one) * one.bytes();
    double scale = totalBytes / Math.max(1, sample.documents().stream().mapToDouble(bytesOf).sum());
    List<Weighted> documents = new ArrayList<>();
    for (StoredSample.Document document : sample.documents()) {
      KeyValue position =
          KeyValue.of(
              readers.stream()
                  .map(reader -> reader.apply(document.values()))
                  .toArray(BsonValue[]::new));
      documents.add(new Weighted(position, scale * bytesOf.applyAsDouble(document)));
    }
    return Optional.of(new StoredEvidence(documents, assumed));
  }
}
