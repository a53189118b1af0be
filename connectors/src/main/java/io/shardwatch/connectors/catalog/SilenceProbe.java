package io.shardwatch.connectors.catalog;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import io.shardwatch.model.mongo.routing.CatalogEntry.SilentShards;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** Finds the shards that do not answer, from what mongos knows. It sends nothing to a shard. */
final class SilenceProbe {
  /** mongos itself looks at each member this often. */
  private static final Duration EVERY = Duration.ofSeconds(10);

  private final MongoClient client;
  private long dueAtNanos = System.nanoTime();
  private @Nullable SilentShards sent;

  SilenceProbe(MongoClient client) {
    this.client = client;
  }

  /** Present the first time, and when the shards have changed. */
  Optional<SilentShards> news() {
    if (System.nanoTime() - dueAtNanos < 0) {
      return Optional.empty();
    }
    dueAtNanos = System.nanoTime() + EVERY.toNanos();
    var latest = new SilentShards(silentShards());
    boolean changed = !latest.equals(sent);
    sent = latest;
    return changed ? Optional.of(latest) : Optional.empty();
  }

  /** None where the command is withheld, since the routing must go on. */
  private List<String> silentShards() {
    try {
      BsonDocument sets =
          client
              .getDatabase("admin")
              .runCommand(BsonDocument.parse("{connPoolStats: 1}"), BsonDocument.class)
              .getDocument("replicaSets", new BsonDocument());
      List<String> silent =
          sets.keySet().stream().filter(set -> !hasAPrimary(sets.getDocument(set))).toList();
      return silent.isEmpty() ? silent : shardsIn(silent);
    } catch (MongoException e) {
      return List.of();
    }
  }

  private static boolean hasAPrimary(BsonDocument set) {
    return ConfigFields.documents(set, "hosts").stream()
        .anyMatch(host -> ConfigFields.flag(host, "ismaster"));
  }

  private List<String> shardsIn(List<String> replicaSets) {
    return client
        .getDatabase("config")
        .getCollection("shards", BsonDocument.class)
        .find()
        .into(new ArrayList<>())
        .stream()
        .filter(shard -> replicaSets.contains(shard.getString("host").getValue().split("/", 2)[0]))
        .map(ConfigFields::id)
        .sorted()
        .toList();
  }
}
