package io.shardwatch.app.query;

import io.shardwatch.app.support.Spelling;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bson.BsonValue;

/** The fields that a review's evidence has, so that a mistyped one is not taken for a hot null. */
public final class KnownFields {
  private final String namespace;

  /** Whether the evidence is of whole documents. */
  private final boolean whole;

  private final Set<String> seen = new TreeSet<>();

  /** Looked for, and found in no document. */
  private final Set<String> absent = new HashSet<>();

  public KnownFields(CollectionEvidence collection) {
    namespace = collection.namespace();
    Traffic.Export export = collection.traffic().export();
    whole = export != null && export.source() != Traffic.Source.STORED;
    for (KeyEvidence key : collection.tracked()) {
      for (String field : key.pattern().withId().fields()) {
        note(
            field,
            key.countsOf(field).missing()
                < (key.pattern().fields().contains(field) ? key.writes() : key.rows().size()));
      }
    }
    StoredSample sample = collection.sample();
    if (sample != null) {
      Stream.concat(sample.fields().stream(), sample.hashedFields().stream())
          .forEach(
              field -> note(field, !sample.valuesOf(field).stream().allMatch(BsonValue::isNull)));
    }
    collection.uniqueIndexes().forEach(seen::addAll);
  }

  /** With no evidence at all, the review itself says so. */
  public void require(KeyPattern key) {
    for (String field : key.fields()) {
      if (!seen.isEmpty() && !seen.contains(field)) {
        String why =
            whole || absent.contains(field)
                ? "no document has the field '"
                    + field
                    + "' of "
                    + key
                    + "; check its spelling and case"
                : "no write to "
                    + namespace
                    + " shows the fields of "
                    + key
                    + "; try it at once with 'review --mongodb-uri URI', or give that key to watch"
                    + " or record, so that its fields are read from inserts";
        throw new BadInputException(
            why
                + Spelling.nearest(field, seen).stream()
                    .findFirst()
                    .map(name -> ". The nearest known field is '" + name + "'")
                    .orElse(""));
      }
    }
  }

  private void note(String field, boolean found) {
    (found ? seen : absent).add(field);
  }
}
