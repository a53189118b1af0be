package io.shardwatch.connectors.catalog;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/** Every collection's chunks, kept current by fetching only those with a newer version. */
final class ChunkCache {
  private static final int COLLECTIONS_PER_QUERY = 200;
  private static final int POLLS_PER_JUMBO_CHECK = 60;
  private static final Bson FIELDS =
      Projections.fields(
          Projections.include(
              "uuid", "min", "max", "shard", "lastmod", "history", "onCurrentShardSince", "jumbo"),
          Projections.excludeId());

  private final MongoCollection<BsonDocument> source;
  private final Map<UUID, ChunkTable> tables = new LinkedHashMap<>();
  private long polls;

  ChunkCache(MongoCollection<BsonDocument> source) {
    this.source = source;
  }

  /** Says whether every collection's chunks now cover its key space. */
  boolean refresh(List<BsonDocument> collections, ClusterTime at) {
    tables
        .keySet()
        .retainAll(collections.stream().map(ConfigFields::uuid).collect(Collectors.toSet()));
    if (++polls % POLLS_PER_JUMBO_CHECK == 0) {
      forgetWhereJumboFlagsChanged();
    }
    Set<UUID> changed = changed();
    boolean whole = true;
    for (BsonDocument collection : collections) {
      UUID uuid = ConfigFields.uuid(collection);
      ChunkTable known = tables.get(uuid);
      boolean current = known != null && known.describes(collection);
      if (!current || changed.contains(uuid)) {
        ChunkTable base = known != null && current ? known : ChunkTable.empty(collection);
        // In version order, a chunk that changes during the scan is met again at the end.
        ChunkTable next =
            base.with(
                source.find(newerThan(base)).projection(FIELDS).sort(Sorts.ascending("lastmod")),
                at);
        if (next.isWhole()) {
          tables.put(uuid, next);
        } else {
          tables.remove(uuid);
          whole = false;
        }
      }
    }
    return whole;
  }

  Map<UUID, List<Chunk>> parsed() {
    return tables.entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(Map.Entry::getKey, table -> table.getValue().chunks()));
  }

  /**
   * Flagging a chunk need not change its version, and no index finds the flags, so this is rare.
   */
  private void forgetWhereJumboFlagsChanged() {
    Map<UUID, Long> flagged = new HashMap<>();
    source
        .find(Filters.eq("jumbo", true))
        .projection(Projections.include("uuid"))
        .forEach(chunk -> flagged.merge(ConfigFields.uuid(chunk), 1L, Long::sum));
    tables
        .values()
        .removeIf(
            table ->
                table.chunks().stream().filter(Chunk::jumbo).count()
                    != flagged.getOrDefault(table.uuid(), 0L));
  }

  private Set<UUID> changed() {
    List<Bson> clauses = tables.values().stream().map(ChunkCache::newerThan).toList();
    Set<UUID> changed = new HashSet<>();
    for (int from = 0; from < clauses.size(); from += COLLECTIONS_PER_QUERY) {
      source
          .find(
              Filters.or(
                  clauses.subList(from, Math.min(clauses.size(), from + COLLECTIONS_PER_QUERY))))
          .projection(Projections.include("uuid"))
          .forEach(chunk -> changed.add(ConfigFields.uuid(chunk)));
    }
    return changed;
  }

  private static Bson newerThan(ChunkTable table) {
    return Filters.and(
        Filters.eq("uuid", new BsonBinary(table.uuid())), Filters.gt("lastmod", table.version()));
  }
}
