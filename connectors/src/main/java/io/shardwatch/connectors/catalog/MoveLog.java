package io.shardwatch.connectors.catalog;

import com.mongodb.ReadPreference;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import io.shardwatch.model.mongo.routing.LoggedMove;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;

/** Reads past migrations from {@code config.changelog}. */
final class MoveLog {
  /** Servers append with their own clocks, so the log is only roughly in time order. */
  private static final long DISORDER_SECONDS = 60;

  private static final int BATCH = 1000;

  private final MongoCollection<BsonDocument> changelog;

  MoveLog(MongoClient client) {
    changelog =
        client
            .getDatabase("config")
            .getCollection("changelog", BsonDocument.class)
            .withReadPreference(ReadPreference.primary());
  }

  /** The log has no index, so this walks back from its end. */
  List<LoggedMove> since(long second) {
    List<LoggedMove> moves = new ArrayList<>();
    try (var newestFirst =
        changelog
            .find()
            .projection(
                Projections.include(
                    "what", "time", "ns", "details.min", "details.max", "details.to"))
            .sort(Sorts.descending("$natural"))
            .batchSize(BATCH)
            .cursor()) {
      while (newestFirst.hasNext()) {
        BsonDocument entry = newestFirst.next();
        long loggedAt = entry.getDateTime("time").getValue() / 1000;
        if (loggedAt < second - DISORDER_SECONDS) {
          break;
        }
        if (loggedAt >= second && entry.getString("what").getValue().equals("moveChunk.commit")) {
          moves.add(LoggedMove.of(entry));
        }
      }
    }
    return moves;
  }
}
