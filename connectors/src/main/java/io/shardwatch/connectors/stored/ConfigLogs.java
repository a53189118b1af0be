package io.shardwatch.connectors.stored;

import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoClient;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import io.shardwatch.model.engine.check.BalancerLog;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** Reads the logs in {@code config}. They have no index, so only their end is read. */
public final class ConfigLogs {
  static final int MAX_ENTRIES = 5000;

  private ConfigLogs() {}

  /** Null if a log is withheld or slow. */
  public static @Nullable BalancerLog ofTheBalancer(MongoClient client, long now) {
    var server = new MongoReads(client);
    List<String> details = List.of("note", "errmsg", "errorOccurred");
    return Reading.of(
            () ->
                BalancerLog.of(
                    newestOf(server, "actionlog", details, MAX_ENTRIES),
                    newestOf(server, "changelog", details, MAX_ENTRIES),
                    now))
        .value();
  }

  /** Newest first, with only those of each entry's details. Others can hold key values. */
  static List<BsonDocument> newestOf(
      MongoReads server, String log, List<String> details, int entries) {
    return fromTheEnd(server, log, details, entries).into(new ArrayList<>());
  }

  /** The same, for a reader who may stop early. */
  static FindIterable<BsonDocument> fromTheEnd(
      MongoReads server, String log, List<String> details, int entries) {
    return server
        .database("config")
        .getCollection(log, BsonDocument.class)
        .find()
        .projection(
            Projections.include(
                Stream.concat(
                        Stream.of("what", "time", "ns"),
                        details.stream().map(field -> "details." + field))
                    .toList()))
        .sort(Sorts.descending("$natural"))
        .limit(entries)
        .maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS);
  }
}
