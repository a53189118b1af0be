package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.polls.RouterPoll;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Turns each router's counters into what it has done since it was last read. */
final class RouterCounters {
  private static final String DEFAULT_PORT = ":27017";

  private record Counts(
      long pid, long uptimeMillis, long operations, long filtered, long scattered) {}

  private Map<String, Counts> before = Map.of();

  /**
   * @param statuses each router's {@code serverStatus}
   * @param running the names in {@code config.mongos} of those that have reported lately
   */
  RouterPoll next(List<BsonDocument> statuses, List<String> running) {
    Map<String, Counts> counts = new HashMap<>();
    List<RouterPoll.Router> watched = new ArrayList<>();
    for (BsonDocument status : statuses) {
      String name = status.getString("host").getValue();
      String host = name.contains(":") ? name : name + DEFAULT_PORT;
      Counts now = countsIn(status);
      Counts then = before.getOrDefault(host, now);
      // A restart has set its counters back.
      then =
          then.pid == now.pid
                  && then.uptimeMillis <= now.uptimeMillis
                  && then.operations <= now.operations
              ? then
              : now;
      BsonDocument connections = status.getDocument("connections");
      long open = MongoReads.count(connections, "current");
      if (counts.putIfAbsent(host, now) == null) {
        watched.add(
            new RouterPoll.Router(
                host,
                open,
                open + MongoReads.count(connections, "available"),
                now.operations - then.operations,
                now.filtered - then.filtered,
                now.scattered - then.scattered,
                now.uptimeMillis - then.uptimeMillis));
      }
    }
    before = counts;
    return new RouterPoll(
        watched, running.stream().filter(host -> !counts.containsKey(host)).toList());
  }

  private static Counts countsIn(BsonDocument status) {
    long operations = 0;
    long filtered = 0;
    long scattered = 0;
    for (Map.Entry<String, BsonValue> kind :
        status
            .getDocument("shardingStatistics", new BsonDocument())
            .getDocument("numHostsTargeted", new BsonDocument())
            .entrySet()) {
      BsonDocument targets = kind.getValue().asDocument();
      long all = targets.values().stream().mapToLong(count -> count.asNumber().longValue()).sum();
      operations += all;
      // A batch of inserts reaches all shards under the best of keys.
      if (!kind.getKey().equals("insert")) {
        filtered += all - MongoReads.count(targets, "unsharded");
        scattered += MongoReads.count(targets, "allShards");
      }
    }
    return new Counts(
        MongoReads.count(status, "pid"),
        MongoReads.count(status, "uptimeMillis"),
        operations,
        filtered,
        scattered);
  }
}
