package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonString;

/**
 * A document of {@code config.chunks}.
 *
 * @param history newest first
 */
public record Chunk(
    UUID uuid, KeyRange range, List<CatalogEntry.Ownership> history, boolean jumbo) {

  /**
   * @param readAt dates the owner of a chunk that comes without history
   */
  public static Chunk of(BsonDocument chunk, ClusterTime readAt) {
    UUID uuid = ConfigFields.uuid(chunk);
    KeyRange range = KeyRange.of(chunk);
    List<CatalogEntry.Ownership> history = new ArrayList<>();
    for (BsonDocument owner : ConfigFields.documents(chunk, "history")) {
      history.add(
          new CatalogEntry.Ownership(
              uuid,
              range,
              ClusterTime.of(owner.getTimestamp("validAfter")),
              ConfigFields.shardName(owner)));
    }
    if (history.isEmpty()) {
      history.add(
          new CatalogEntry.Ownership(
              uuid,
              range,
              ConfigFields.time(chunk, "onCurrentShardSince", readAt),
              ConfigFields.shardName(chunk)));
    }
    return new Chunk(uuid, range, List.copyOf(history), ConfigFields.flag(chunk, "jumbo"));
  }

  public BsonDocument toDocument(KeyPattern pattern) {
    List<BsonDocument> owners =
        history.stream()
            .map(
                owner ->
                    new BsonDocument("validAfter", owner.since().toTimestamp())
                        .append("shard", new BsonString(owner.shard())))
            .toList();
    return new BsonDocument("uuid", new BsonBinary(uuid))
        .append("min", pattern.label(range.min()))
        .append("max", pattern.label(range.max()))
        .append("shard", new BsonString(history.get(0).shard()))
        .append("jumbo", BsonBoolean.valueOf(jumbo))
        .append("history", new BsonArray(owners));
  }
}
