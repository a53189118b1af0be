package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.nio.BufferUnderflowException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.bson.BSONException;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonTimestamp;

/** The {@code config} database at one time. Every collection's chunks cover its whole key space. */
public record Snapshot(
    ClusterTime at,
    CatalogEntry.Membership membership,
    Map<String, CatalogEntry.Primary> primaries,
    List<CatalogEntry.Layout> layouts,
    Map<UUID, List<Chunk>> chunks) {
  public static final int FORMAT_VERSION = 1;

  /** A BSON timestamp has 32 bits of seconds. */
  private static final long MAX_SECONDS = 0xFFFF_FFFFL;

  /** From one document of a routing file. */
  public static Snapshot parse(BsonDocument document) {
    return parse(document, new HashMap<>());
  }

  /**
   * @param known the chunks of the file's other snapshots, which mostly repeat, to share and add to
   */
  public static Snapshot parse(BsonDocument document, Map<Chunk, Chunk> known) {
    if (document.getNumber("formatVersion", new BsonInt32(FORMAT_VERSION)).intValue()
        > FORMAT_VERSION) {
      throw new BadInputException("it was written by a newer shardwatch; upgrade to read it");
    }
    for (String field : List.of("at", "shards", "databases", "collections", "chunks")) {
      if (!document.containsKey(field)) {
        throw new BadInputException(
            "it has no '"
                + field
                + "'; a snapshot is {at, shards, databases, collections, chunks}");
      }
    }
    ClusterTime at = timeOf(document);
    Snapshot snapshot =
        of(
            document,
            reading(
                "chunks",
                () ->
                    ConfigFields.documents(document, "chunks").stream()
                        .map(chunk -> known.computeIfAbsent(Chunk.of(chunk, at), first -> first))
                        .collect(Collectors.groupingBy(Chunk::uuid))));
    for (CatalogEntry.Layout layout : snapshot.layouts) {
      if (!KeyRange.tile(snapshot.chunksOf(layout).stream().map(Chunk::range).toList())) {
        throw new BadInputException(
            "the chunks of " + layout.namespace() + " do not cover MinKey to MaxKey exactly once");
      }
    }
    return snapshot;
  }

  /** From a snapshot document whose chunks are already parsed and checked. */
  public static Snapshot of(BsonDocument document, Map<UUID, List<Chunk>> chunks) {
    ClusterTime at = timeOf(document);
    return new Snapshot(
        at,
        reading("shards", () -> membership(document, at)),
        reading("databases", () -> primaries(document)),
        reading("collections, tags or settings", () -> layouts(document, chunks)),
        chunks);
  }

  public List<Chunk> chunksOf(CatalogEntry.Layout layout) {
    return chunks.getOrDefault(layout.uuid(), List.of());
  }

  /** A snapshot that a script took is likely to have a date, and not a cluster time. */
  private static ClusterTime timeOf(BsonDocument document) {
    if (document.get("at") instanceof BsonTimestamp time) {
      return ClusterTime.of(time);
    }
    if (document.get("at") instanceof BsonDateTime date
        && date.getValue() >= 0
        && date.getValue() / 1000 <= MAX_SECONDS) {
      return ClusterTime.of(date.getValue() / 1000, 0);
    }
    throw new BadInputException(
        "cannot read its at: give a timestamp, or a date from 1970 to 2105 such as {\"$date\":"
            + " \"2026-09-21T15:00:00Z\"}");
  }

  private static CatalogEntry.Membership membership(BsonDocument document, ClusterTime at) {
    List<Shard> shards =
        ConfigFields.documents(document, "shards").stream()
            .map(
                shard ->
                    new Shard(
                        ConfigFields.id(shard),
                        shard.getArray("tags", new BsonArray()).stream()
                            .map(zone -> zone.asString().getValue())
                            .toList(),
                        ConfigFields.flag(shard, "draining"),
                        ConfigFields.time(shard, "topologyTime", ClusterTime.BEGINNING)))
            .sorted(Comparator.comparing(Shard::id))
            .toList();
    return new CatalogEntry.Membership(
        at,
        shards,
        !ConfigFields.flag(document, "replicaSet"),
        document.getString("serverVersion", new BsonString("")).getValue(),
        document.get("featureVersion") instanceof BsonString version ? version.getValue() : null);
  }

  private static Map<String, CatalogEntry.Primary> primaries(BsonDocument document) {
    Map<String, CatalogEntry.Primary> primaries = new TreeMap<>();
    for (BsonDocument database : ConfigFields.documents(document, "databases")) {
      String name = ConfigFields.id(database);
      ClusterTime since =
          ConfigFields.time(
              database.getDocument("version", new BsonDocument()),
              "timestamp",
              ClusterTime.BEGINNING);
      primaries.put(
          name, new CatalogEntry.Primary(name, since, database.getString("primary").getValue()));
    }
    return primaries;
  }

  private static List<CatalogEntry.Layout> layouts(
      BsonDocument document, Map<UUID, List<Chunk>> chunks) {
    Map<String, List<ZoneRange>> zones = new HashMap<>();
    for (BsonDocument tag : ConfigFields.documents(document, "tags")) {
      zones
          .computeIfAbsent(tag.getString("ns").getValue(), namespace -> new ArrayList<>())
          .add(new ZoneRange(tag.getString("tag").getValue(), KeyRange.of(tag)));
    }
    List<BsonDocument> settings = ConfigFields.documents(document, "settings");
    List<CatalogEntry.Layout> layouts = new ArrayList<>();
    for (BsonDocument collection : ConfigFields.documents(document, "collections")) {
      String namespace = ConfigFields.id(collection);
      if (ConfigFields.hasEvents(collection)) {
        UUID uuid = ConfigFields.uuid(collection);
        List<KeyRange> jumbo =
            chunks.getOrDefault(uuid, List.of()).stream()
                .filter(Chunk::jumbo)
                .map(Chunk::range)
                .toList();
        var storage =
            new Storage(
                zones.getOrDefault(namespace, List.of()),
                ConfigFields.chunkSizeBytes(collection, settings),
                jumbo.size(),
                jumbo.stream().limit(Storage.MAX_JUMBO_RANGES).toList(),
                balancing(document, collection));
        layouts.add(
            new CatalogEntry.Layout(
                namespace,
                uuid,
                ConfigFields.time(collection, "timestamp", ClusterTime.BEGINNING),
                KeyPattern.of(collection.getDocument("key")),
                !ConfigFields.flag(collection, "unsplittable"),
                storage,
                ClusterTime.BEGINNING,
                null));
      }
    }
    return layouts;
  }

  /** A cluster whose balancer was never configured has no such setting, and the balancer runs. */
  private static Balancing balancing(BsonDocument document, BsonDocument collection) {
    if (BsonBoolean.FALSE.equals(collection.get("permitMigrations"))) {
      return Balancing.MIGRATIONS_FORBIDDEN;
    }
    if (ConfigFields.flag(collection, "noBalance")) {
      return Balancing.OFF_FOR_THE_COLLECTION;
    }
    boolean stopped =
        ConfigFields.documents(document, "settings").stream()
            .filter(setting -> ConfigFields.id(setting).equals("balancer"))
            .anyMatch(
                setting ->
                    ConfigFields.flag(setting, "stopped")
                        || new BsonString("off").equals(setting.get("mode")));
    return stopped ? Balancing.OFF_FOR_THE_CLUSTER : Balancing.ON;
  }

  private static <T> T reading(String part, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (BSONException | BufferUnderflowException e) {
      throw new BadInputException("cannot read its " + part + ": " + e.getMessage(), e);
    }
  }
}
