package io.shardwatch.model.testing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonString;
import org.bson.BsonTimestamp;

/** Small hand-made clusters and writes. Collection {@code db.c} is ranged on {@code k}. */
public final class Fixtures {
  public static final UUID COLLECTION = new UUID(1, 1);
  public static final KeyPattern KEY = KeyPattern.of(BsonDocument.parse("{k: 1}"));

  private Fixtures() {}

  /** Shards a, b and c, with {@code db} on c. With no chunks, {@code db.c} is not sharded. */
  public static BsonDocument snapshot(long at, Chunk... chunks) {
    var collection =
        new BsonDocument("_id", new BsonString("db.c"))
            .append("uuid", new BsonBinary(COLLECTION))
            .append("key", KEY.definition())
            .append("timestamp", new BsonTimestamp(100, 0));
    return BsonDocument.parse(
            "{shards: [{_id: 'a'}, {_id: 'b'}, {_id: 'c'}], databases: [{_id: 'db', primary:"
                + " 'c'}]}")
        .append("at", ClusterTime.of(at, 0).toTimestamp())
        .append("collections", new BsonArray(chunks.length == 0 ? List.of() : List.of(collection)))
        .append(
            "chunks",
            new BsonArray(Stream.of(chunks).map(chunk -> chunk.toDocument(KEY)).toList()));
  }

  /** A null bound is MinKey or MaxKey. */
  public static Chunk chunk(Integer min, Integer max, String shard, long since) {
    var range =
        new KeyRange(
            KeyValue.of(min == null ? new BsonMinKey() : new BsonInt32(min)),
            KeyValue.of(max == null ? new BsonMaxKey() : new BsonInt32(max)));
    return new Chunk(
        COLLECTION,
        range,
        List.of(new CatalogEntry.Ownership(COLLECTION, range, ClusterTime.of(since, 0), shard)),
        false);
  }

  /** Negative keys are on a, and the rest on b. */
  public static Catalog twoChunks() {
    return Catalog.of(
        List.of(Snapshot.parse(snapshot(100, chunk(null, 0, "a", 100), chunk(0, null, "b", 100)))));
  }

  public static FeedRecord.Write insert(long second, int increment, int key) {
    ClusterTime time = ClusterTime.of(second, increment);
    return new FeedRecord.Write(
        Operation.INSERT,
        time,
        "db.c",
        COLLECTION,
        BsonDocument.parse("{k: " + key + ", _id: " + increment + "}"),
        ResumeTokens.at(time),
        100);
  }

  public static FeedRecord.Write byId(String namespace, UUID uuid, long second) {
    return new FeedRecord.Write(
        Operation.INSERT,
        ClusterTime.of(second, 1),
        namespace,
        uuid,
        BsonDocument.parse("{_id: 1}"),
        null,
        0);
  }
}
