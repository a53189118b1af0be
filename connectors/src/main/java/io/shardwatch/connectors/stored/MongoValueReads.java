package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.ReadConcern;
import com.mongodb.client.FindIterable;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import io.shardwatch.connectors.StreamTime;
import io.shardwatch.connectors.stored.ValueReads.Extent;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.ConfigFields;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.conversions.Bson;

/** The server commands behind the probes. They run on secondaries, and each has a time limit. */
record MongoValueReads(MongoReads server, Watched collection, KeyPattern key)
    implements ValueReads {
  private static final int MAX_WRITES = 2000;
  private static final long STRETCH_SECONDS = 10;

  /** An idle shard holds the merged stream back this long, so the stretch ends that long ago. */
  private static final long IDLE_SHARD_SECONDS = 12;

  private static final long AWAIT_MILLIS = 200;
  private static final Collation SIMPLE = Collation.builder().locale("simple").build();
  private static final List<BsonDocument> KEYS_OF_WRITES =
      List.of(
          BsonDocument.parse("{$match: {operationType: {$in: ['insert', 'update', 'replace']}}}"),
          BsonDocument.parse("{$project: {documentKey: 1}}"));

  @Override
  public long chunkSizeBytes() {
    return ConfigFields.chunkSizeBytes(
        requireNonNullElse(
            config("collections", Filters.eq(collection.namespace())).first(), new BsonDocument()),
        config("settings", Filters.empty()).into(new ArrayList<>()));
  }

  /** MongoDB flags a chunk when it finds no split point, so the value at fault comes first. */
  @Override
  public List<KeyValue> firstInFlaggedChunks(int chunks) {
    List<KeyRange> flagged =
        config(
                "chunks",
                Filters.and(
                    Filters.eq("uuid", new BsonBinary(collection.uuid())),
                    Filters.eq("jumbo", true)))
            .limit(chunks)
            .map(KeyRange::of)
            .into(new ArrayList<>());
    if (flagged.isEmpty()) {
      return List.of();
    }
    return Definition.supporting(key, server.indexesOf(collection)).stream()
        .flatMap(index -> flagged.stream().flatMap(range -> firstIn(range, index).stream()))
        .toList();
  }

  @Override
  public List<KeyValue> written() {
    return OwnReads.timed(collection, this::readWritten);
  }

  private List<KeyValue> readWritten() {
    long until = server.now().seconds() - IDLE_SHARD_SECONDS;
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MongoReads.MAX_SECONDS);
    List<KeyValue> values = new ArrayList<>();
    try (var stream =
        server
            .onASecondary(collection)
            .withReadConcern(ReadConcern.DEFAULT)
            .watch(KEYS_OF_WRITES)
            .startAtOperationTime(ClusterTime.of(until - STRETCH_SECONDS, 0).toTimestamp())
            .batchSize(MAX_WRITES)
            .maxAwaitTime(AWAIT_MILLIS, TimeUnit.MILLISECONDS)
            .withDocumentClass(BsonDocument.class)
            .cursor()) {
      while (values.size() < MAX_WRITES && System.nanoTime() - deadline < 0) {
        BsonDocument event = stream.tryNext();
        if (event != null) {
          values.add(key.valueIn(event.getDocument("documentKey")));
        }
        if (StreamTime.of(stream).seconds() >= until) {
          break;
        }
      }
    }
    return values;
  }

  @Override
  public Extent read(KeyRange range, Extent limit) {
    return dataSize(
        range, limit.documents(), new BsonDocument("maxSize", new BsonInt64(limit.bytes())));
  }

  @Override
  public long count(KeyRange range, long limit) {
    return dataSize(range, limit, new BsonDocument("estimate", BsonBoolean.TRUE)).documents();
  }

  @Override
  public long countOwned(KeyValue value, long limit) {
    var filter = new BsonDocument();
    key.label(value).forEach((field, equal) -> filter.put(field, new BsonDocument("$eq", equal)));
    List<BsonDocument> pipeline =
        List.of(
            new BsonDocument("$match", filter),
            new BsonDocument("$limit", new BsonInt64(limit)),
            BsonDocument.parse("{$count: 'documents'}"));
    BsonDocument index =
        Definition.supporting(key, server.indexesOf(collection))
            .orElseThrow(() -> new MongoException("no index supports the shard key"));
    return OwnReads.timed(
        collection,
        () ->
            server
                .onASecondary(collection)
                .aggregate(pipeline)
                .hint(index)
                .collation(SIMPLE)
                .let(MongoReads.OWN_READ)
                .maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS)
                .map(row -> MongoReads.count(row, "documents"))
                .into(new ArrayList<Long>())
                .stream()
                .findFirst()
                .orElse(0L));
  }

  private Extent dataSize(KeyRange range, long maxDocuments, BsonDocument options) {
    var command =
        new BsonDocument("dataSize", new BsonString(collection.namespace()))
            .append("keyPattern", key.definition())
            .append("min", key.label(range.min()))
            .append("max", key.label(range.max()))
            .append("maxObjects", new BsonInt64(maxDocuments))
            .append("maxTimeMS", new BsonInt32(1000 * MongoReads.MAX_SECONDS));
    command.putAll(options);
    BsonDocument reply =
        server
            .database(new MongoNamespace(collection.namespace()).getDatabaseName())
            .runCommand(command, server.secondaries(), BsonDocument.class);
    return new Extent(
        reply.getNumber("numObjects").longValue(), reply.getNumber("size").longValue());
  }

  /** By index bounds, which unlike a filter can span types and hashes. */
  private Optional<KeyValue> firstIn(KeyRange range, BsonDocument index) {
    KeyPattern indexed = KeyPattern.of(index);
    return Optional.ofNullable(
            server
                .onASecondary(collection)
                .find()
                .hint(index)
                .collation(SIMPLE)
                .min(indexed.label(indexed.padded(range.min())))
                .max(indexed.label(indexed.padded(range.max())))
                .projection(Projections.include(key.fields()))
                .let(MongoReads.OWN_READ)
                .maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS)
                .first())
        .map(key::valueIn);
  }

  private FindIterable<BsonDocument> config(String name, Bson filter) {
    return server
        .database("config")
        .getCollection(name, BsonDocument.class)
        .find(filter)
        .maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS);
  }
}
