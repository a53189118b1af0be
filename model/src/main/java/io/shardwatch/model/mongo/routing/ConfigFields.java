package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Scope;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;

/** Reads the fields that several {@code config} collections share. */
public final class ConfigFields {
  private static final long MEGABYTE = 1 << 20;

  private ConfigFields() {}

  public static String id(BsonDocument document) {
    return document.getString("_id").getValue();
  }

  public static UUID uuid(BsonDocument document) {
    ByteBuffer bytes = ByteBuffer.wrap(document.getBinary("uuid").getData());
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  public static List<BsonDocument> documents(BsonDocument parent, String field) {
    return parent.getArray(field, new BsonArray()).stream().map(BsonValue::asDocument).toList();
  }

  /** A collection's own chunk size, or else the cluster's from {@code config.settings}. */
  public static long chunkSizeBytes(BsonDocument collection, List<BsonDocument> settings) {
    if (collection.isNumber("maxChunkSizeBytes")) {
      return collection.getNumber("maxChunkSizeBytes").longValue();
    }
    return settings.stream()
        .filter(setting -> id(setting).equals("chunksize") && setting.isNumber("value"))
        .mapToLong(setting -> MEGABYTE * setting.getNumber("value").longValue())
        .findFirst()
        .orElse(Storage.DEFAULT_CHUNK_BYTES);
  }

  static String shardName(BsonDocument document) {
    return document.getString("shard").getValue();
  }

  static ClusterTime time(BsonDocument document, String field, ClusterTime otherwise) {
    return document.get(field) instanceof BsonTimestamp time ? ClusterTime.of(time) : otherwise;
  }

  public static boolean flag(BsonDocument document, String field) {
    return BsonBoolean.TRUE.equals(document.get(field));
  }

  /**
   * Whether an entry of {@code config.collections} has change events. From MongoDB 9.0 a
   * time-series collection, which has none, is listed under its own name.
   */
  public static boolean hasEvents(BsonDocument collection) {
    return Scope.ALL.accepts(id(collection)) && !collection.containsKey("timeseriesFields");
  }
}
