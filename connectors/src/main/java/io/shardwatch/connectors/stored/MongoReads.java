package io.shardwatch.connectors.stored;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.TaggableReadPreference;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Projections;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.ConfigFields;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/**
 * The server commands. Each has a time limit, and of these only the sample reads a user's
 * documents.
 */
record MongoReads(MongoClient client) implements Reads {
  static final int MAX_SECONDS = 5;
  private static final int MAX_SAMPLE_SECONDS = 15;

  /** A week's samples, some three million, have no index and must all be scanned. */
  private static final int MAX_QUERY_SCAN_SECONDS = 300;

  /** Of {@code config.changelog}. A migration logs about five. */
  private static final int NEWEST_CHANGES = 50;

  /**
   * The query analyzer samples these aggregations too, and they would pass for the application's
   * broadcasts. It keeps their variables, so one that nothing uses tells them apart.
   */
  static final BsonDocument OWN_READ = new BsonDocument("shardwatch", BsonBoolean.TRUE);

  private static final List<BsonDocument> SIZES =
      List.of(
          BsonDocument.parse("{$collStats: {storageStats: {}}}"),
          BsonDocument.parse(
              """
              {$project: {shard: 1, documents: '$storageStats.count', bytes: '$storageStats.size',
                orphans: '$storageStats.numOrphanDocs', indexes: '$storageStats.totalIndexSize'}}
              """));

  @Override
  public Overview overview() {
    BsonDocument hello = hello();
    if (hello.containsKey("setName")) {
      List<String> databases = client.listDatabaseNames().into(new ArrayList<>());
      return new Overview(timeIn(hello), false, databases, List.of(), Map.of());
    }
    Map<String, Long> lastLogged = new HashMap<>();
    for (BsonDocument change : ConfigLogs.newestOf(this, "changelog", List.of(), NEWEST_CHANGES)) {
      lastLogged.putIfAbsent(
          change.getString("ns", new BsonString("")).getValue(),
          change.getDateTime("time").getValue());
    }
    return new Overview(
        timeIn(hello),
        true,
        config("databases", "_id").stream().map(ConfigFields::id).toList(),
        config("collections", "uuid", "key", "unsplittable", "timeseriesFields"),
        lastLogged);
  }

  @Override
  public ClusterTime now() {
    return timeIn(hello());
  }

  @Override
  public List<Listed> collectionsIn(String database) {
    return database(database)
        .listCollections(BsonDocument.class)
        .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
        .into(new ArrayList<>())
        .stream()
        .flatMap(listed -> Listed.of(database, listed).stream())
        .toList();
  }

  @Override
  public Definition definition(Watched collection) {
    List<BsonDocument> indexes = indexesOf(collection);
    if (indexes.isEmpty()) {
      throw new MongoException("the collection has just been dropped or renamed");
    }
    return Definition.of(indexes, collection.trackedFields());
  }

  @Override
  public List<ShardSize> sizes(Watched collection) {
    return OwnReads.timed(collection, () -> readSizes(collection));
  }

  private List<ShardSize> readSizes(Watched collection) {
    return documentsOf(collection)
        .aggregate(SIZES)
        .let(OWN_READ)
        .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
        .map(
            row ->
                new ShardSize(
                    row.isString("shard") ? row.getString("shard").getValue() : null,
                    count(row, "documents"),
                    count(row, "orphans"),
                    count(row, "bytes"),
                    count(row, "indexes")))
        .into(new ArrayList<>());
  }

  @Override
  public List<Analyzer> analyzers() {
    return config("queryAnalyzers", "mode", "startTime", "stopTime").stream()
        .map(
            analyzer ->
                new Analyzer(
                    ConfigFields.id(analyzer),
                    !analyzer.getString("mode").getValue().equals("off"),
                    Stream.of("startTime", "stopTime")
                        .filter(analyzer::isDateTime)
                        .mapToLong(time -> analyzer.getDateTime(time).getValue() / 1000)
                        .max()
                        .orElse(0)))
        .toList();
  }

  @Override
  public Map<String, List<Query>> queries(List<Watched> collections) {
    try (var rows =
        database("admin")
            .withReadPreference(secondaries())
            .withTimeout(MAX_QUERY_SCAN_SECONDS, TimeUnit.SECONDS)
            .aggregate(QueryPipeline.of(collections), BsonDocument.class)
            .cursor()) {
      return QueryPipeline.queriesIn(rows, collections);
    }
  }

  /** A document that comes in two rounds is kept once. */
  @Override
  public StoredSample sample(Watched collection, List<String> hashedFields, SampleSize size) {
    List<String> fields = collection.trackedFields();
    ClusterTime takenAt = now();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_SAMPLE_SECONDS);
    Set<StoredSample.Document> documents = new LinkedHashSet<>();
    for (int round = 0; round < size.rounds() && System.nanoTime() - deadline < 0; round++) {
      OwnReads.timed(
          collection,
          () ->
              onASecondary(collection)
                  .aggregate(SamplePipeline.of(fields, hashedFields, size.documents()))
                  .let(OWN_READ)
                  .batchSize(size.documents() + 1)
                  .maxTime(MAX_SAMPLE_SECONDS, TimeUnit.SECONDS)
                  .map(SamplePipeline::documentOf)
                  .into(documents));
    }
    return new StoredSample(
        collection.namespace(), takenAt, fields, hashedFields, List.copyOf(documents));
  }

  @Override
  public ValueReads valuesOf(Watched collection, KeyPattern key) {
    return new MongoValueReads(this, collection, key);
  }

  /** A secondary's other read concern, "available", would include orphans. */
  MongoCollection<BsonDocument> onASecondary(Watched collection) {
    return documentsOf(collection).withReadPreference(secondaries());
  }

  ReadPreference secondaries() {
    return secondariesOf(client.getReadPreference());
  }

  /** Keeps the URI's tags and its bound on staleness, which may name members set aside for this. */
  static ReadPreference secondariesOf(ReadPreference inTheUri) {
    if (!(inTheUri instanceof TaggableReadPreference given)) {
      return ReadPreference.secondaryPreferred();
    }
    return given.getName().equals("secondary")
        ? given
        : ReadPreference.secondaryPreferred(given.getTagSetList())
            .withMaxStalenessMS(
                given.getMaxStaleness(TimeUnit.MILLISECONDS), TimeUnit.MILLISECONDS);
  }

  private static ClusterTime timeIn(BsonDocument hello) {
    return ClusterTime.of(hello.getDateTime("localTime").getValue() / 1000, 0);
  }

  List<BsonDocument> indexesOf(Watched collection) {
    return documentsOf(collection)
        .listIndexes(BsonDocument.class)
        .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
        .into(new ArrayList<>());
  }

  BsonDocument hello() {
    return database("admin")
        .runCommand(new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class);
  }

  private List<BsonDocument> config(String collection, String... fields) {
    return database("config")
        .getCollection(collection, BsonDocument.class)
        .find()
        .projection(Projections.include(fields))
        .maxTime(MAX_SECONDS, TimeUnit.SECONDS)
        .into(new ArrayList<>());
  }

  private MongoCollection<BsonDocument> documentsOf(Watched collection) {
    var name = new MongoNamespace(collection.namespace());
    return database(name.getDatabaseName())
        .getCollection(name.getCollectionName(), BsonDocument.class);
  }

  /** Whatever the URI says: the balancer counts on primaries, and statistics are only local. */
  MongoDatabase database(String name) {
    return client
        .getDatabase(name)
        .withReadPreference(ReadPreference.primary())
        .withReadConcern(ReadConcern.LOCAL);
  }

  static long count(BsonDocument row, String field) {
    return row.isNumber(field) ? row.getNumber(field).longValue() : 0;
  }
}
