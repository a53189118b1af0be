package io.shardwatch.connectors.stored;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.ReadConcern;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** The server commands for a cluster's resources. None returns a document or a key value. */
record MongoResourceReads(MongoReads server, Scope scope) implements ResourceReads {
  private static final int MAX_SECONDS = MongoReads.MAX_SECONDS;

  private static final int HISTORY_LOST = 286;

  /** How long a shard has to refuse a change stream, and so how long it reads its oplog. */
  private static final int REFUSAL_MILLIS = 1000;

  @Override
  public OptionalLong now() {
    BsonDocument hello = command("hello");
    return hello.containsKey("setName")
        ? OptionalLong.empty()
        : OptionalLong.of(hello.getDateTime("localTime").getValue() / 1000);
  }

  /** A shard gives the sizes only for a database that it has, and each has a small admin. */
  @Override
  public Map<String, Resources.Disk> disks() {
    Map<String, String> shardsBySet = new TreeMap<>();
    server
        .database("config")
        .getCollection("shards", BsonDocument.class)
        .find()
        .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
        .forEach(
            shard ->
                shardsBySet.put(
                    replicaSet(shard.getString("host").getValue()),
                    shard.getString("_id").getValue()));
    Map<String, Resources.Disk> disks = new TreeMap<>();
    command("dbStats")
        .getDocument("raw", new BsonDocument())
        .forEach(
            (hosts, stats) -> {
              String shard = shardsBySet.get(replicaSet(hosts));
              long total = MongoReads.count(stats.asDocument(), "fsTotalSize");
              if (shard != null && total > 0) {
                disks.put(
                    shard,
                    new Resources.Disk(MongoReads.count(stats.asDocument(), "fsUsedSize"), total));
              }
            });
    return disks;
  }

  /**
   * A shard refuses on the first entry that it reads. One that accepts says nothing until it has a
   * full batch, so silence counts as a yes, and closing the cursor stops its reading. The filter
   * matches nothing, since a stream of the whole cluster is never invalidated.
   */
  @Override
  public boolean oplogsReach(long second) {
    List<BsonDocument> pipeline =
        List.of(
            BsonDocument.parse(
                "{$changeStream: {allChangesForCluster: true, startAtOperationTime: {$timestamp:"
                    + " {t: "
                    + second
                    + ", i: 0}}}}"),
            BsonDocument.parse("{$match: {operationType: 'invalidate'}}"));
    long start = System.nanoTime();
    try (var stream =
        server
            .database("admin")
            .withReadConcern(ReadConcern.MAJORITY)
            .aggregate(pipeline, BsonDocument.class)
            .batchSize(0)
            .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
            .maxAwaitTime(REFUSAL_MILLIS, TimeUnit.MILLISECONDS)
            .cursor()) {
      // Shards that were slow to open the stream get twice that long to refuse it.
      long patience = 3 * (System.nanoTime() - start);
      do {
        stream.tryNext();
      } while (System.nanoTime() - start < patience);
      return true;
    } catch (MongoException e) {
      if (e.getCode() == HISTORY_LOST) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public Resources.History history(long now) {
    List<BsonDocument> newestFirst =
        ConfigLogs.newestOf(
            server,
            "changelog",
            List.of("from", "counts.clonedBytes", "newState", "reshardingUUID"),
            ConfigLogs.MAX_ENTRIES);
    return PastCopies.in(newestFirst, scope, now, this::bytesOnTheFullestShard);
  }

  /** 0 for a collection that is gone or may not be read. */
  private long bytesOnTheFullestShard(String namespace) {
    var name = new MongoNamespace(namespace);
    List<BsonDocument> pipeline =
        List.of(
            BsonDocument.parse("{$collStats: {storageStats: {}}}"),
            BsonDocument.parse("{$group: {_id: null, bytes: {$max: '$storageStats.size'}}}"));
    BsonDocument fullest =
        Reading.of(
                () ->
                    server
                        .database(name.getDatabaseName())
                        .getCollection(name.getCollectionName(), BsonDocument.class)
                        .aggregate(pipeline)
                        .let(MongoReads.OWN_READ)
                        .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
                        .into(new ArrayList<>())
                        .stream()
                        .findFirst()
                        .orElseGet(BsonDocument::new))
            .value();
    return fullest == null ? 0 : MongoReads.count(fullest, "bytes");
  }

  private BsonDocument command(String name) {
    return server
        .database("admin")
        .runCommand(
            new BsonDocument(name, new BsonInt32(1))
                .append("maxTimeMS", new BsonInt32(MAX_SECONDS * 1000)),
            BsonDocument.class);
  }

  /** From {@code name/host,host}. */
  private static String replicaSet(String hosts) {
    return hosts.substring(0, Math.max(0, hosts.indexOf('/')));
  }
}
