package io.shardwatch.model.testing;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.MongoHash;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.mongo.query.QueryDigest;
import io.shardwatch.model.mongo.query.Statement;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.types.ObjectId;

/**
 * A collection of a {@link ModelCluster}: its stored documents, its writes and its routing. Each
 * document has an integer {@code k}, a unique {@code n}, a time {@code at} and an ObjectId.
 */
public final class ModelCollection {
  public static final long CHUNK_BYTES = 1 << 20;

  /** Writes to values of {@code k} from one number up to another. */
  public record Flow(double rate, int from, int to, Operation operation) {}

  public final String namespace;
  public final List<Flow> flows = new ArrayList<>();

  /** Reads of those values, by the whole key, that each take that long. */
  public record Reads(double rate, int from, int to, double millis) {}

  public final List<Reads> reads = new ArrayList<>();
  public final List<ZoneRange> zones = new ArrayList<>();
  public final List<KeyRange> flagged = new ArrayList<>();
  public final List<CollectionDetails.Query> queries = new ArrayList<>();
  public final List<List<String>> uniqueIndexes = new ArrayList<>();
  public Balancing balancing = Balancing.ON;

  /** What the change stream says that its updates change. */
  public List<String> changedFields = List.of();

  public boolean collated;
  public boolean timeSeries;
  public int documentBytes = 20;

  /** Null where no value was measured. */
  public StoredSample.Probes probes;

  /** Null for an unsharded collection. */
  public KeyPattern key;

  public Placement placement;
  UUID uuid;
  ClusterTime keySince = ClusterTime.BEGINNING;

  private final Map<BsonDocument, Integer> stored = new LinkedHashMap<>();
  private final SplittableRandom random;

  ModelCollection(String namespace, KeyPattern key, Placement placement, SplittableRandom random) {
    this.namespace = namespace;
    this.key = key;
    this.placement = placement;
    this.random = random;
    uuid = new UUID(0, random.nextLong());
  }

  public static KeyValue at(int k) {
    return KeyValue.of(new BsonInt32(k));
  }

  public ModelCollection writes(double rate, int from, int to) {
    flows.add(new Flow(rate, from, to, Operation.INSERT));
    return this;
  }

  public ModelCollection reads(double rate, int from, int to, double millis) {
    reads.add(new Reads(rate, from, to, millis));
    return this;
  }

  /** Adds what the query analyzer would have of its reads after that time, at 5 a second. */
  public ModelCollection sampled(int seconds) {
    var digest = new QueryDigest(2000);
    List<Reads> draws = new ArrayList<>();
    double all = reads.stream().mapToDouble(Reads::rate).sum();
    reads.forEach(
        flow -> draws.addAll(Collections.nCopies((int) (5 * seconds * flow.rate / all), flow)));
    Collections.shuffle(draws, new Random(random.nextLong()));
    draws.forEach(
        flow ->
            digest.add(
                new Statement(
                    namespace,
                    new BsonDocument("k", new BsonInt32(random.nextInt(flow.from, flow.to))),
                    null,
                    null)));
    queries.addAll(digest.queries());
    return this;
  }

  /** Ten seconds of its reads, by shard. */
  Map<String, Work> work() {
    Map<String, Work> work = new TreeMap<>();
    for (Reads flow : reads) {
      int count = (int) (10 * flow.rate);
      for (int i = 0; i < count; i++) {
        work.merge(
            placement.shardAt(at(flow.from + i * (flow.to - flow.from) / count)),
            new Work(1, Math.round(1000 * flow.millis), 0, 0),
            Work::plus);
      }
    }
    return work;
  }

  /** Documents of 4 kB, spread over those values. */
  public ModelCollection stores(double megabytes, int from, int to) {
    for (int i = 0; i < megabytes * 256; i++) {
      stored.put(document(from, to, ModelCluster.START - 1 - random.nextInt(86_400)), 4096);
    }
    return this;
  }

  public ModelCollection zone(String name, int from, int to) {
    zones.add(new ZoneRange(name, new KeyRange(at(from), at(to))));
    return this;
  }

  public ModelCollection unique(String... fields) {
    uniqueIndexes.add(List.of(fields));
    return this;
  }

  public ModelCollection filter(String filter, CollectionDetails.WriteKind kind) {
    queries.add(CollectionDetails.Query.of(BsonDocument.parse(filter), null, true, kind, 10));
    return this;
  }

  /** A sampled updateMany that changes the fields. */
  public ModelCollection updates(String filter, String... fields) {
    queries.add(
        CollectionDetails.Query.of(
                BsonDocument.parse(filter), null, true, CollectionDetails.WriteKind.MANY, 10)
            .updating(List.of(fields)));
    return this;
  }

  /** The true bytes, by shard. */
  public Map<String, Long> bytes() {
    Map<String, Long> bytes = new TreeMap<>();
    stored.forEach((document, size) -> bytes.merge(shardOf(document), (long) size, Long::sum));
    return bytes;
  }

  /** The true writes per second, by shard and zone. */
  public Rates load(long second) {
    var rates = new Rates.Builder();
    var zoneMap = new ZoneMap(storage().ownZones());
    for (Flow flow : flows) {
      for (int i = 0; i < 4000; i++) {
        BsonDocument document = document(flow.from, flow.to, second + i % 60);
        rates.add(
            shardOf(document),
            key == null ? null : zoneMap.zoneAt(key.position(key.valueIn(document))),
            flow.rate / 4000);
      }
    }
    return rates.build();
  }

  BsonDocument document(int from, int to, long second) {
    byte[] id = ByteBuffer.allocate(12).putInt((int) second).putLong(random.nextLong()).array();
    return new BsonDocument("k", new BsonInt32(random.nextInt(from, to)))
        .append("n", new BsonInt64(random.nextLong()))
        .append("at", new BsonDateTime(1000 * second + random.nextInt(1000)))
        .append("_id", new BsonObjectId(new ObjectId(id)));
  }

  Storage storage() {
    return new Storage(
        List.copyOf(zones), CHUNK_BYTES, flagged.size(), List.copyOf(flagged), balancing);
  }

  CollectionDetails details() {
    Map<String, Long> bytes = bytes();
    return new CollectionDetails(
        uniqueIndexes.stream()
            .map(fields -> new CollectionDetails.Index(fields, -1, true, true))
            .toList(),
        stored.isEmpty()
            ? null
            : new CollectionDetails.Sizes(
                bytes.values().stream().mapToLong(Long::longValue).sum(), 0, bytes),
        List.copyOf(queries),
        collated);
  }

  /** As the catalog connector takes it: {@code n} is a hash until it is in the key. */
  StoredSample sample(ClusterTime now) {
    List<String> fields = requireNonNullElse(key, KeyPattern.ID).withId().fields();
    List<BsonDocument> documents = new ArrayList<>(stored.keySet());
    Collections.shuffle(documents, new Random(random.nextLong()));
    return new StoredSample(
        namespace,
        now,
        fields,
        List.of("n"),
        documents.stream()
            .limit(2000)
            .map(
                document ->
                    new StoredSample.Document(
                        new KeyPattern(fields, -1)
                            .valueIn(document)
                            .append(new BsonInt64(MongoHash.of(document.get("n")))),
                        stored.get(document)))
            .toList(),
        0,
        probes);
  }

  private String shardOf(BsonDocument document) {
    return placement.shardAt(key == null ? KeyValue.LOWEST : key.position(key.valueIn(document)));
  }
}
