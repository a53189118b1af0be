package io.shardwatch.benchmarks.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.simulation.Scenario;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.types.ObjectId;

/**
 * Generated change events, shaped as the official connector sends them under our configuration. The
 * collections take turns at three keys: ranged, hashed, and compound with a text prefix.
 *
 * @param chunks for each collection
 * @param rate events per second of event time
 */
record Workload(int collections, int shards, int chunks, int rate, Keys keys) {
  enum Keys {
    /** Each collection has 100,000 values, all as likely. */
    EVEN,
    /** Nine writes in ten go to one value of one collection. */
    ONE_HOT,
    ALL_DISTINCT,
    /** A quarter of the writes go to one value in each of 50 collections, which lie on 5 shards. */
    FAULTY
  }

  private static final List<KeyPattern> PATTERNS =
      Stream.of("{account: 1}", "{account: 'hashed'}", "{tenant: 1, account: 1}")
          .map(KeyPattern::parse)
          .toList();
  static final int FAULTY_COLLECTIONS = 50;
  static final int HOT_SHARDS = 5;
  private static final int EVEN_VALUES = 100_000;
  private static final int TENANTS = 10_000;
  private static final int POLLED_CELLS = 2000;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  static Workload tenCollections(Keys keys) {
    return new Workload(10, 8, 1000, 50_000, keys);
  }

  /** The same for the same index. Six in ten are inserts, three updates, and one a delete. */
  FeedRecord.Write write(long start, long index) {
    var random = new SplittableRandom(index);
    boolean hot = keys == Keys.ONE_HOT && random.nextInt(10) > 0;
    int faulty =
        keys == Keys.FAULTY && random.nextInt(4) == 0 ? random.nextInt(FAULTY_COLLECTIONS) : -1;
    int collection = hot ? 0 : faulty >= 0 ? faulty * PATTERNS.size() : random.nextInt(collections);
    long account =
        faulty >= 0
            ? Long.MIN_VALUE + faulty % HOT_SHARDS * Long.divideUnsigned(-1, chunks) + 1
            : Fingerprints.combine(
                0, hot ? 0 : keys == Keys.ALL_DISTINCT ? index : random.nextInt(EVEN_VALUES));
    var time = ClusterTime.of(start + index / rate, index % rate + 1);
    byte[] id =
        ByteBuffer.allocate(12).putInt((int) time.seconds()).putLong(random.nextLong()).array();
    BsonDocument key =
        patternOf(collection)
            .label(valueOf(collection, account))
            .append("_id", new BsonObjectId(new ObjectId(id)));
    int kind = random.nextInt(10);
    Operation operation =
        kind < 6 ? Operation.INSERT : kind < 9 ? Operation.UPDATE : Operation.DELETE;
    String token = tokenOf(time, uuidOf(collection), operation, key);
    return new FeedRecord.Write(
        operation, time, nameOf(collection), uuidOf(collection), key, token, 600);
  }

  ProducerRecord<byte[], byte[]> event(String topic, long start, long index) {
    FeedRecord.Write write = write(start, index);
    return new ProducerRecord<>(
        topic,
        ("{\"_id\": {\"_data\": \"" + write.token() + "\"}}").getBytes(UTF_8),
        BsonBytes.of(ChangeEvents.of(write)));
  }

  Map<UUID, List<Chunk>> chunkMaps() {
    return IntStream.range(0, collections)
        .boxed()
        .collect(Collectors.toMap(Workload::uuidOf, this::chunksOf));
  }

  /** As large as a poll can be, and even across the shards. */
  LoadPoll poll(long slice) {
    var random = new SplittableRandom(slice);
    Map<String, Map<String, Work>> work = new TreeMap<>();
    for (int cell = 0; cell < Math.min(POLLED_CELLS, collections * shards); cell++) {
      long reads = random.nextInt(100, 200);
      long writes = random.nextInt(10);
      work.computeIfAbsent(nameOf(cell / shards), any -> new TreeMap<>())
          .put(
              Scenario.shardName(cell % shards),
              new Work(reads, 500 * reads, writes, 900 * writes));
    }
    return new LoadPoll(slice, 1000L * Slices.SECONDS, work, List.of(), List.of(), 0);
  }

  Snapshot snapshot(ClusterTime at, Map<UUID, List<Chunk>> chunkMaps) {
    return Snapshot.of(withoutChunks(at), chunkMaps);
  }

  /** The snapshot as a routing file holds it. */
  BsonDocument routing(ClusterTime at) {
    var all = new BsonArray();
    IntStream.range(0, collections)
        .forEach(i -> chunksOf(i).forEach(chunk -> all.add(chunk.toDocument(patternOf(i)))));
    return withoutChunks(at).append("chunks", all);
  }

  private BsonDocument withoutChunks(ClusterTime at) {
    List<BsonDocument> shardList =
        IntStream.range(0, shards).mapToObj(i -> withId(Scenario.shardName(i))).toList();
    List<BsonDocument> collectionList =
        IntStream.range(0, collections)
            .mapToObj(
                i ->
                    withId(nameOf(i))
                        .append("uuid", new BsonBinary(uuidOf(i)))
                        .append("key", patternOf(i).definition()))
            .toList();
    return BsonDocument.parse("{databases: [{_id: 'shop', primary: 'shard0'}]}")
        .append("at", at.toTimestamp())
        .append("shards", new BsonArray(shardList))
        .append("collections", new BsonArray(collectionList));
  }

  /** Of equal width, and dealt out in turn, so that no two neighbours share a shard. */
  private List<Chunk> chunksOf(int collection) {
    UUID uuid = uuidOf(collection);
    long width = Long.divideUnsigned(-1, chunks);
    IntFunction<KeyValue> bound =
        i ->
            i == 0 || i == chunks
                ? patternOf(collection).filledWith(i == 0 ? new BsonMinKey() : new BsonMaxKey())
                : valueOf(collection, Long.MIN_VALUE + i * width);
    return IntStream.range(0, chunks)
        .mapToObj(
            i -> {
              var range = new KeyRange(bound.apply(i), bound.apply(i + 1));
              var owner =
                  new CatalogEntry.Ownership(
                      uuid, range, ClusterTime.BEGINNING, Scenario.shardName(i % shards));
              return new Chunk(uuid, range, List.of(owner), false);
            })
        .toList();
  }

  /** Rises with the account. */
  private static KeyValue valueOf(int collection, long account) {
    if (patternOf(collection).size() == 1) {
      return KeyValue.of(new BsonInt64(account));
    }
    long tenant =
        Long.divideUnsigned(account - Long.MIN_VALUE, Long.divideUnsigned(-1, TENANTS) + 1);
    return KeyValue.of(new BsonString("tenant-" + (TENANTS + tenant)), new BsonInt64(account));
  }

  /** As long as a real one, which also spells out the collection, the operation and the key. */
  private static String tokenOf(
      ClusterTime time, UUID collection, Operation operation, BsonDocument key) {
    return ResumeTokens.at(time)
        + "2B042C0100296E5A1004"
        + HEX.formatHex(new BsonBinary(collection).getData())
        + HEX.formatHex(
            ("F<operationType<" + Labels.of(operation) + "FdocumentKey").getBytes(UTF_8))
        + HEX.formatHex(BsonBytes.of(key));
  }

  private static KeyPattern patternOf(int collection) {
    return PATTERNS.get(collection % PATTERNS.size());
  }

  static String nameOf(int collection) {
    return "shop.collection" + collection;
  }

  private static UUID uuidOf(int collection) {
    return new UUID(Fingerprints.combine(1, collection), Fingerprints.combine(2, collection));
  }

  private static BsonDocument withId(String id) {
    return new BsonDocument("_id", new BsonString(id));
  }
}
