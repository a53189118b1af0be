package io.shardwatch.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonString;
import org.bson.BsonValue;

/** A scenario's routing table over time, as the snapshots of a routing file. */
final class SimulatedCluster {
  private static final int SAMPLES_PER_CHUNK = 2000;
  private static final int MAX_SAMPLES = 200_000;

  private record Table(Scenario.Collection collection, KeyPattern pattern, List<Chunk> chunks) {}

  private final Scenario scenario;
  private final SplittableRandom random;
  private final List<Table> tables = new ArrayList<>();
  private int shards;

  private SimulatedCluster(Scenario scenario, long start, SplittableRandom random) {
    this.scenario = scenario;
    this.random = random;
    shards = scenario.shards();
    for (Scenario.Collection collection : scenario.collections()) {
      KeyPattern pattern = collection.pattern();
      if (pattern != null) {
        tables.add(new Table(collection, pattern, balancedChunks(collection, pattern, start)));
      }
    }
  }

  static List<BsonDocument> snapshots(Scenario scenario, long start, SplittableRandom random) {
    var cluster = new SimulatedCluster(scenario, start, random);
    List<BsonDocument> snapshots = new ArrayList<>(List.of(cluster.snapshot(start)));
    Duration migrateEvery = scenario.migrateEvery();
    for (long elapsed = Slices.SECONDS;
        elapsed < scenario.duration().toSeconds();
        elapsed += Slices.SECONDS) {
      boolean joins = Duration.ofSeconds(elapsed).equals(scenario.addShardAt());
      boolean migrates = migrateEvery != null && elapsed % migrateEvery.toSeconds() == 0;
      cluster.shards += joins ? 1 : 0;
      if (migrates) {
        cluster.migrate(ClusterTime.of(start + elapsed, 0));
      }
      if (joins || migrates) {
        snapshots.add(cluster.snapshot(start + elapsed));
      }
    }
    return snapshots;
  }

  static UUID uuidOf(Scenario.Collection collection) {
    return UUID.nameUUIDFromBytes(collection.name().getBytes(UTF_8));
  }

  private List<Chunk> balancedChunks(
      Scenario.Collection collection, KeyPattern pattern, long start) {
    int count = shards * collection.chunksPerShard();
    int samples = Math.min(MAX_SAMPLES, count * SAMPLES_PER_CHUNK);
    var source = new KeySource(collection.writes().get(0), random.split());
    List<KeyValue> sorted =
        IntStream.range(0, samples)
            .mapToObj(i -> pattern.position(pattern.valueIn(source.storedBefore(start, random))))
            .sorted()
            .toList();
    var bounds =
        new TreeSet<>(
            List.of(pattern.filledWith(new BsonMinKey()), pattern.filledWith(new BsonMaxKey())));
    IntStream.range(1, count).forEach(i -> bounds.add(sorted.get(i * samples / count)));
    List<KeyValue> cuts = List.copyOf(bounds);
    List<Chunk> chunks = new ArrayList<>();
    for (int i = 1; i < cuts.size(); i++) {
      chunks.add(
          owned(
              uuidOf(collection),
              new KeyRange(cuts.get(i - 1), cuts.get(i)),
              (i - 1) * shards / Math.max(shards, cuts.size() - 1),
              ClusterTime.BEGINNING));
    }
    return chunks;
  }

  /** Moves a random chunk from the shard with the most chunks to the one with the fewest. */
  private void migrate(ClusterTime at) {
    for (Table table : tables) {
      List<Integer> order = new ArrayList<>(IntStream.range(0, shards).boxed().toList());
      Collections.shuffle(order, new Random(random.nextLong()));
      order.sort(Comparator.comparingInt(shard -> chunksOn(table, shard).length));
      int[] donated = chunksOn(table, order.get(shards - 1));
      int index = donated[random.nextInt(donated.length)];
      Chunk chunk = table.chunks.get(index);
      table.chunks.set(index, owned(chunk.uuid(), chunk.range(), order.get(0), at));
    }
  }

  private static int[] chunksOn(Table table, int shard) {
    return IntStream.range(0, table.chunks.size())
        .filter(i -> table.chunks.get(i).history().get(0).shard().equals(Scenario.shardName(shard)))
        .toArray();
  }

  private static Chunk owned(UUID uuid, KeyRange range, int shard, ClusterTime since) {
    return new Chunk(
        uuid,
        range,
        List.of(new CatalogEntry.Ownership(uuid, range, since, Scenario.shardName(shard))),
        false);
  }

  private BsonDocument snapshot(long second) {
    Stream<BsonDocument> shardList =
        IntStream.range(0, shards)
            .mapToObj(
                shard ->
                    withId(Scenario.shardName(shard))
                        .append(
                            "tags",
                            array(
                                scenario.zones().entrySet().stream()
                                    .filter(zone -> zone.getValue().contains(shard))
                                    .map(zone -> new BsonString(zone.getKey())))));
    Stream<BsonDocument> databases =
        scenario.collections().stream()
            .map(collection -> collection.name().substring(0, collection.name().indexOf('.')))
            .distinct()
            .map(name -> withId(name).append("primary", new BsonString(Scenario.shardName(0))));
    return new BsonDocument("at", ClusterTime.of(second, 0).toTimestamp())
        .append("serverVersion", new BsonString("8.0.0"))
        .append("shards", array(shardList))
        .append("databases", array(databases))
        .append("tags", array(tables.stream().flatMap(this::zoneRanges)))
        .append(
            "collections",
            array(
                tables.stream()
                    .map(
                        table ->
                            withId(table.collection.name())
                                .append("uuid", new BsonBinary(uuidOf(table.collection)))
                                .append("key", table.pattern.definition()))))
        .append(
            "chunks",
            array(
                tables.stream()
                    .flatMap(
                        table ->
                            table.chunks.stream().map(chunk -> chunk.toDocument(table.pattern)))));
  }

  /** Each chunk is pinned to the zone of its shard. */
  private Stream<BsonDocument> zoneRanges(Table table) {
    return table.chunks.stream()
        .flatMap(
            chunk ->
                scenario.zones().entrySet().stream()
                    .filter(
                        zone ->
                            zone.getValue().stream()
                                .map(Scenario::shardName)
                                .anyMatch(chunk.history().get(0).shard()::equals))
                    .limit(1)
                    .map(
                        zone ->
                            new BsonDocument("ns", new BsonString(table.collection.name()))
                                .append("tag", new BsonString(zone.getKey()))
                                .append("min", table.pattern.label(chunk.range().min()))
                                .append("max", table.pattern.label(chunk.range().max()))));
  }

  private static BsonDocument withId(String id) {
    return new BsonDocument("_id", new BsonString(id));
  }

  private static BsonArray array(Stream<? extends BsonValue> values) {
    return new BsonArray(values.toList());
  }
}
