package io.shardwatch.model.facts.trend;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.shardwatch.model.Sorting;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.bson.BsonValue;

/**
 * A uniform sample of writes under one key.
 *
 * @param rows in time order
 * @param writesPerRow how many writes each stands for
 * @param limit the share of the writes that one value or edge may take
 */
public record Timeline(KeyPattern key, List<Row> rows, double writesPerRow, double limit) {
  /**
   * @param rows in any order
   * @param writes how many they were drawn from
   */
  public static Timeline of(KeyPattern key, List<Row> rows, long writes, double limit) {
    return new Timeline(
        key,
        Sorting.by(rows, row -> row.time().packed(), Comparator.comparingLong(Row::draw)),
        (double) writes / Math.max(1, rows.size()),
        limit);
  }

  int size() {
    return rows.size();
  }

  /** Documents have only ranks for times, which all lie in second 0. */
  boolean isOfDocuments() {
    return rows.get(size() - 1).time().seconds() == 0;
  }

  /** When a row was written, which for a document only an ObjectId tells. Else 0. */
  long secondOf(int index) {
    Row row = rows.get(index);
    if (!isOfDocuments()) {
      return row.time().seconds();
    }
    BsonValue id = row.id().field(0);
    return id.isObjectId() ? Integer.toUnsignedLong(id.asObjectId().getValue().getTimestamp()) : 0;
  }

  BsonValue valueOf(int index, int field) {
    return rows.get(index).key().field(field);
  }

  /** Those rows in groups that agree in their first fields, each in time order. */
  Collection<List<Integer>> byPrefix(List<Integer> indexes, int fields) {
    if (fields == 0) {
      return indexes.isEmpty() ? List.of() : List.of(indexes);
    }
    List<List<Integer>> groups = new ArrayList<>();
    var byFingerprint = new LongObjectHashMap<List<Integer>>(indexes.size());
    for (Integer index : indexes) {
      long fingerprint = rows.get(index).key().fingerprint(fields);
      List<Integer> group = byFingerprint.get(fingerprint);
      if (group == null) {
        group = new ArrayList<>(1);
        groups.add(group);
        byFingerprint.put(fingerprint, group);
      }
      group.add(index);
    }
    return groups;
  }

  double shareOf(List<?> some) {
    return (double) some.size() / size();
  }
}
