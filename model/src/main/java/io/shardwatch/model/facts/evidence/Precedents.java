package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.facts.trend.HandOvers;
import io.shardwatch.model.facts.trend.Precedent;
import io.shardwatch.model.facts.trend.Timeline;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** The sources that can tell that a heavy value is only the latest of many. */
public final class Precedents {
  /** How far a share may stray from one window to the next. */
  private static final double MAX_DRIFT = 0.2;

  /** Faster than this, the stored values came from a bulk load, such as of one tenant at a time. */
  private static final long MIN_STORED_SECONDS = 3600;

  private Precedents() {}

  /** A hand-over that the last window showed goes on while its value takes the same writes. */
  public static Precedent of(@Nullable Edge last) {
    return last == null || !last.handsOver()
        ? Precedent.NONE
        : (key, field, rows, share) ->
            last.prefix().size() == field
                && Math.abs(share - last.share()) <= MAX_DRIFT
                && rows.stream().anyMatch(last::couldHold);
  }

  /**
   * The stored documents, in the order of their ObjectIds, show the earlier values.
   *
   * @param sample asked for only where a value is heavy
   */
  public static Precedent of(Supplier<@Nullable StoredSample> sample, double limit) {
    return (key, field, rows, share) -> {
      var upToField = new KeyPattern(key.fields().subList(0, field + 1), -1);
      List<Row> stored = rowsOf(sample.get(), upToField);
      KeyValue present = rows.get(rows.size() - 1).key().prefix(field + 1);
      boolean isNew = stored.stream().noneMatch(row -> row.key().equals(present));
      return new HandOvers(Timeline.of(upToField, stored, stored.size(), limit), Precedent.NONE)
          .find().stream()
              .filter(
                  front ->
                      front.edge().prefix().size() == field
                          && front.edge().prefix().equals(present.prefix(field)))
              .filter(
                  front ->
                      secondOf(front.head()) - secondOf(front.rows().get(0)) >= MIN_STORED_SECONDS)
              .anyMatch(front -> isNew || front.head().key().equals(present));
    };
  }

  /** None if the sample lacks a field. */
  private static List<Row> rowsOf(@Nullable StoredSample sample, KeyPattern key) {
    if (sample == null || !sample.fields().containsAll(key.withId().fields())) {
      return List.of();
    }

    List<Row> rows = new ArrayList<>();
    for (StoredSample.Document document : sample.documents()) {
      BsonDocument values = sample.fieldsOf(document);
      KeyValue id = KeyPattern.ID.valueIn(values);
      if (id.field(0).isObjectId()) {
        long second = Integer.toUnsignedLong(id.field(0).asObjectId().getValue().getTimestamp());
        rows.add(
            new Row(
                rows.size(),
                ClusterTime.of(second, 0),
                Operation.INSERT,
                key.valueIn(values),
                id,
                document.bytes(),
                Route.NOWHERE));
      }
    }
    return rows;
  }

  private static long secondOf(Row row) {
    return row.time().seconds();
  }
}
