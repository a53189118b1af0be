package io.shardwatch.connectors.stored;

import io.shardwatch.model.facts.reads.Targeting;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.state.RecordFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps one sample small to send. */
final class SampleLimits {
  static final int DOCUMENTS = 2000;
  static final int HASHED_FIELDS = 8;

  /** Of the record: well under Kafka's 1 MB, and small enough for a monitor to hold them all. */
  static final int RECORD_BYTES = 320 << 10;

  private SampleLimits() {}

  /**
   * The untracked fields that a new key might use: those of unique indexes, and then those that
   * most writes compare by equality.
   */
  static List<String> hashedFields(List<Index> indexes, List<Query> queries, List<String> tracked) {
    Map<String, Double> writes = new TreeMap<>();
    for (Query query : queries) {
      if (query.write()) {
        Targeting.fieldsOf(query.parsed())
            .forEach(field -> writes.merge(field, query.count(), Double::sum));
      }
    }
    return Stream.concat(
            indexes.stream().filter(Index::unique).flatMap(index -> index.fields().stream()),
            writes.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey))
        .filter(field -> !tracked.contains(field) && Filters.isFieldPath(field))
        .distinct()
        .limit(HASHED_FIELDS)
        .toList();
  }

  /** The record, without as many of the last documents as it takes to fit. */
  static byte[] encode(StoredSample sample) {
    byte[] record = RecordFormat.FIRST.write(sample);
    int kept = sample.documents().size();
    while (record.length > RECORD_BYTES && kept > 0) {
      kept = (int) ((long) kept * RECORD_BYTES / record.length);
      record =
          RecordFormat.FIRST.write(
              sample.with(sample.documents().subList(0, kept), sample.probes()));
    }
    return record;
  }
}
