package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.keys.Check.Result;
import io.shardwatch.model.keys.Check.Topic;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.summary.sketch.KeySketch.FieldCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import org.bson.BsonValue;

/** What MongoDB itself would refuse or suffer under a key. */
record Checks(CollectionEvidence collection, KeyEvidence evidence) {

  List<Check> all() {
    KeyPattern key = evidence.pattern();
    List<String> hashed =
        key.hashedField() < 0 ? List.of() : List.of(key.fields().get(key.hashedField()));
    List<Check> checks =
        new ArrayList<>(
            List.of(
                supportingIndex(),
                uniqueIndexes(),
                arrays(),
                byField(Topic.MISSING_FIELDS, key.fields(), FieldCounts::missing, Result.WARNING),
                byField(Topic.HASHED_FRACTIONS, hashed, FieldCounts::fractions, Result.BLOCKS),
                new KeyUpdates(collection, key).check(),
                new WriteFilters(collection).check(key)));
    if (!evidence.unseen().isEmpty()) {
      checks.add(
          new Check(
              Topic.UNSEEN_FIELD,
              new UnseenFields(collection, key).tellDocumentsApart(),
              List.of(new Check.Case(evidence.unseen(), 0, 0))));
    }
    if (collection.hashesUnderACollation(key)) {
      checks.add(
          new Check(
              Topic.COLLATION,
              new WriteFilters(collection).anyNeedsTheWholeKey() ? Result.BLOCKS : Result.WARNING));
    }
    if (!collection.storage().ownZones().isEmpty()) {
      checks.add(
          new Check(
              Topic.ZONES, Zones.under(key, collection).isPresent() ? Result.OK : Result.BLOCKS));
    }
    return checks;
  }

  private Check supportingIndex() {
    List<Index> indexes = collection.details().indexes();
    if (indexes == null) {
      return new Check(Topic.SUPPORTING_INDEX, Result.NOT_CHECKED);
    }
    KeyPattern key = evidence.pattern();
    boolean exists = indexes.stream().anyMatch(index -> index.supports(key));
    return new Check(Topic.SUPPORTING_INDEX, exists ? Result.OK : Result.WARNING);
  }

  private Check uniqueIndexes() {
    if (collection.details().indexes() == null) {
      return new Check(Topic.UNIQUE_INDEXES, Result.NOT_CHECKED);
    }
    List<Check.Case> inTheWay =
        collection.uniqueIndexes().stream()
            .filter(fields -> !startsWithTheKey(fields))
            .map(fields -> new Check.Case(fields, 0, 0))
            .toList();
    return new Check(
        Topic.UNIQUE_INDEXES, inTheWay.isEmpty() ? Result.OK : Result.BLOCKS, inTheWay);
  }

  /** In the writes, or else in the stored documents. */
  private Check arrays() {
    List<String> fields = evidence.pattern().fields();
    Check written = byField(Topic.ARRAYS, fields, FieldCounts::arrays, Result.BLOCKS);
    StoredSample sample = collection.sample();
    List<String> stored =
        fields.stream()
            .filter(
                field ->
                    sample != null && sample.valuesOf(field).stream().anyMatch(BsonValue::isArray))
            .toList();
    return written.result() == Result.BLOCKS || stored.isEmpty()
        ? written
        : new Check(Topic.ARRAYS, Result.BLOCKS, List.of(new Check.Case(stored, 0, 0)));
  }

  private Check byField(
      Topic topic, List<String> fields, ToLongFunction<FieldCounts> count, Result ifAny) {
    List<Check.Case> found = new ArrayList<>();
    for (String field : fields) {
      long writes = count.applyAsLong(evidence.countsOf(field));
      if (writes > 0) {
        found.add(
            new Check.Case(
                List.of(field), writes, (double) writes / collection.traffic().writes()));
      }
    }
    return found.isEmpty()
        ? Check.passedBut(topic, fields.stream().filter(field -> !isSeen(field, topic)).toList())
        : new Check(topic, ifAny, found);
  }

  /** A stored sample shows arrays even in a field that it has only hashed. */
  private boolean isSeen(String field, Topic topic) {
    StoredSample sample = collection.sample();
    return !evidence.unseen().contains(field)
        || (topic == Topic.ARRAYS && sample != null && !sample.valuesOf(field).isEmpty());
  }

  private boolean startsWithTheKey(List<String> fields) {
    return Collections.indexOfSubList(fields, evidence.pattern().fields()) == 0;
  }
}
