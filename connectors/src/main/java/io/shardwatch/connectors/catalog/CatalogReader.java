package io.shardwatch.connectors.catalog;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoServerException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.ConfigFields;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;

/**
 * Reads snapshots of a cluster's routing table. After the first, it fetches only changed chunks.
 */
public final class CatalogReader {
  /** How far the shards' clocks may trail that of mongos. */
  private static final long CLOCK_ALLOWANCE_SECONDS = 2;

  /**
   * No write is routed by the version, zone ranges or settings, so they may be this many polls old.
   */
  private static final int POLLS_PER_THOROUGH_READ = 10;

  private static final int UNAUTHORIZED = 13;
  private static final int ATLAS_ERROR = 8000;

  private final MongoClient client;
  private final MongoDatabase config;
  private final ChunkCache chunks;
  private BsonDocument document = new BsonDocument();
  private ClusterTime last = ClusterTime.BEGINNING;
  private long polls;
  private boolean featureVersionRefused;

  public CatalogReader(MongoClient client) {
    this.client = client;
    config =
        client
            .getDatabase("config")
            .withReadConcern(ReadConcern.MAJORITY)
            .withReadPreference(ReadPreference.primary());
    chunks = new ChunkCache(config.getCollection("chunks", BsonDocument.class));
  }

  /** Gives up on a silent server within seconds, unless the URI sets time-outs of its own. */
  public static MongoClientSettings clientSettings(ConnectionString uri) {
    return MongoClientSettings.builder()
        .applicationName("shardwatch")
        .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(8, TimeUnit.SECONDS))
        .applyToSocketSettings(socket -> socket.readTimeout(60, TimeUnit.SECONDS))
        .applyConnectionString(uri)
        .build();
  }

  /** Empty if a split, merge or reshard tore the read; the next one will do. */
  public Optional<Snapshot> read() {
    BsonDocument hello = command("hello");
    ClusterTime at = completeAsOf(hello);
    boolean thorough = polls++ % POLLS_PER_THOROUGH_READ == 0 || document.isEmpty();
    var next =
        new BsonDocument("formatVersion", new BsonInt32(Snapshot.FORMAT_VERSION))
            .append("at", at.toTimestamp())
            .append(
                "serverVersion",
                thorough
                    ? command("buildInfo").getString("version")
                    : document.get("serverVersion"));
    if (hello.containsKey("setName")) {
      next.append("replicaSet", BsonBoolean.TRUE)
          .append("shards", new BsonArray(List.of(new BsonDocument("_id", hello.get("setName")))))
          .append("databases", new BsonArray())
          .append("collections", new BsonArray());
    } else {
      next.append("featureVersion", thorough ? featureVersion() : document.get("featureVersion"))
          .append("shards", find("shards", "tags", "draining", "topologyTime"))
          .append("databases", find("databases", "primary", "version"));
      List<BsonDocument> collections =
          find(
                  "collections",
                  "uuid",
                  "key",
                  "timestamp",
                  "unsplittable",
                  "maxChunkSizeBytes",
                  "noBalance",
                  "permitMigrations",
                  "timeseriesFields")
              .stream()
              .map(BsonValue::asDocument)
              .filter(ConfigFields::hasEvents)
              .toList();
      // Zone ranges must fit their collection's key.
      thorough |= !new BsonArray(collections).equals(document.get("collections"));
      next.append("collections", new BsonArray(collections))
          .append("tags", thorough ? find("tags", "ns", "min", "max", "tag") : document.get("tags"))
          .append(
              "settings",
              thorough ? find("settings", "value", "stopped", "mode") : document.get("settings"));
      if (!chunks.refresh(collections, at)) {
        return Optional.empty();
      }
    }
    document = next;
    last = at;
    return Optional.of(Snapshot.of(next, chunks.parsed()));
  }

  /** The last snapshot as a document of a routing file. */
  public BsonDocument lastDocument() {
    Map<UUID, List<Chunk>> parsed = chunks.parsed();
    var all = new BsonArray();
    for (BsonDocument collection : ConfigFields.documents(document, "collections")) {
      KeyPattern pattern = KeyPattern.of(collection.getDocument("key"));
      parsed
          .getOrDefault(ConfigFields.uuid(collection), List.of())
          .forEach(chunk -> all.add(chunk.toDocument(pattern)));
    }
    return document.clone().append("chunks", all);
  }

  /**
   * A time taken before the reads. They carry it to the config servers, so a change that they miss
   * takes effect after it. An idle mongos hears of no new cluster time, hence its wall clock too.
   */
  private ClusterTime completeAsOf(BsonDocument hello) {
    ClusterTime gossiped =
        ClusterTime.of(
            hello
                .getDocument("$clusterTime", new BsonDocument())
                .getTimestamp("clusterTime", new BsonTimestamp()));
    ClusterTime byClock =
        ClusterTime.of(
            hello.getDateTime("localTime").getValue() / 1000 - CLOCK_ALLOWANCE_SECONDS, 0);
    return Collections.max(List.of(gossiped, byClock, last));
  }

  /**
   * getParameter on mongos gives its own release, whatever the cluster's version is. The documented
   * roles may not read the stored one, so one refusal ends the asking.
   */
  private BsonValue featureVersion() {
    try {
      BsonDocument stored =
          featureVersionRefused
              ? null
              : client
                  .getDatabase("admin")
                  .getCollection("system.version", BsonDocument.class)
                  .find(Filters.eq("featureCompatibilityVersion"))
                  .first();
      return stored == null ? BsonNull.VALUE : stored.getString("version");
    } catch (MongoServerException e) {
      if (!isRefusal(e)) {
        throw e;
      }
      featureVersionRefused = true;
      return BsonNull.VALUE;
    }
  }

  /** Whether the user lacks a privilege. */
  public static boolean isRefusal(MongoServerException e) {
    return e.getCode() == UNAUTHORIZED || e.getCode() == ATLAS_ERROR;
  }

  private BsonDocument command(String name) {
    return client
        .getDatabase("admin")
        .runCommand(new BsonDocument(name, new BsonInt32(1)), BsonDocument.class);
  }

  private BsonArray find(String collection, String... fields) {
    return config
        .getCollection(collection, BsonDocument.class)
        .find()
        .projection(Projections.include(fields))
        .sort(Sorts.ascending("_id"))
        .into(new BsonArray());
  }
}
