package io.shardwatch.connectors.stored;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoNamespace;
import com.mongodb.ReadPreference;
import com.mongodb.client.AggregateIterable;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.CounterReading;
import io.shardwatch.model.mongo.polls.CounterReading.Row;
import io.shardwatch.model.mongo.polls.Latency;
import io.shardwatch.model.mongo.polls.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/**
 * Reads {@code latencyStats}. Commands are left out, since an index build books its whole duration
 * there.
 */
final class MongoCounterReads implements CounterReads {
  private static final int NAMESPACE_NOT_FOUND = 26;
  private static final String STATS = "{latencyStats: {histograms: true}}";

  /** Sums the histogram up on the server, which keeps a row small. */
  private static final String LATENCY =
      """
      {ops: '$latencyStats.KIND.ops', micros: '$latencyStats.KIND.latency',
       longOps: {$sum: {$map: {input: '$latencyStats.KIND.histogram',
         in: {$cond: [{$gte: ['$$this.micros', LONG]}, '$$this.count', 0]}}}},
       shortMicros: {$sum: {$map: {input: '$latencyStats.KIND.histogram',
         in: {$cond: [{$gte: ['$$this.micros', LONG]}, 0, {$multiply: ['$$this.micros', '$$this.count']}]}}}}}
      """
          .replace("LONG", Long.toString(Latency.LONG_MICROS));

  private static final BsonDocument ROW =
      BsonDocument.parse(
          "{$project: {ns: 1, shard: 1, host: 1, reads: %s, writes: %s}}"
              .formatted(LATENCY.replace("KIND", "reads"), LATENCY.replace("KIND", "writes")));

  private final MongoReads server;
  private final BsonDocument inScope;

  /** A plain replica set's rows name no shard. */
  private String replicaSet = "";

  MongoCounterReads(MongoReads server, Scope scope) {
    this.server = server;
    // Only by database, since buckets have other names. That still spares most of the rows.
    String databases =
        scope.include().isEmpty()
            ? "^(?!(admin|config|local)\\.)"
            : scope.include().stream()
                .map(glob -> NamespaceGlob.regex(glob.database() + ".*"))
                .collect(Collectors.joining("|"));
    inScope =
        new BsonDocument(
            "$match",
            new BsonDocument("ns", new BsonDocument("$regex", new BsonString(databases))));
  }

  @Override
  public long epochMillis() {
    BsonDocument hello = server.hello();
    replicaSet = hello.getString("setName", new BsonString("")).getValue();
    return hello.getDateTime("localTime").getValue();
  }

  @Override
  public List<Row> ofAll(ReadPreference member, int limit) {
    List<BsonDocument> pipeline =
        List.of(
            BsonDocument.parse("{$_internalAllCollectionStats: {stats: " + STATS + "}}"),
            inScope,
            ROW,
            new BsonDocument("$limit", new BsonInt32(limit)));
    return rowsOf(
        server.database("admin").withReadPreference(member).aggregate(pipeline, BsonDocument.class),
        row -> row.getString("ns").getValue());
  }

  @Override
  public List<Row> of(String namespace, ReadPreference member) {
    var name = new MongoNamespace(namespace);
    try {
      List<Row> rows =
          rowsOf(
              server
                  .database(name.getDatabaseName())
                  .getCollection(name.getCollectionName(), BsonDocument.class)
                  .withReadPreference(member)
                  .aggregate(List.of(BsonDocument.parse("{$collStats: " + STATS + '}'), ROW))
                  .let(MongoReads.OWN_READ),
              // The counters under a time-series name come labelled as those of its buckets.
              row -> namespace);
      // To merge several shards, mongos opens a cursor on each and then fetches from it.
      int own = rows.size() > 1 ? 2 : 1;
      return rows.stream().map(row -> row.plusOwnReads(own)).toList();
    } catch (MongoCommandException e) {
      if (e.getCode() == NAMESPACE_NOT_FOUND) {
        return List.of();
      }
      throw e;
    }
  }

  private List<Row> rowsOf(
      AggregateIterable<BsonDocument> rows, Function<BsonDocument, String> namespaceOf) {
    Map<String, Work> ownBefore = OwnReads.ended();
    return rows.maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS)
        .map(row -> rowOf(row, namespaceOf.apply(row), ownBefore))
        .into(new ArrayList<>());
  }

  private Row rowOf(BsonDocument row, String namespace, Map<String, Work> ownBefore) {
    return new Row(
        row.getString("shard", new BsonString(replicaSet)).getValue(),
        row.getString("host").getValue(),
        namespace,
        latencyOf(row.getDocument("reads")),
        latencyOf(row.getDocument("writes")),
        0,
        new CounterReading.OwnWork(
            ownBefore.getOrDefault(namespace, Work.NONE), OwnReads.spentOn(namespace)));
  }

  private static Latency latencyOf(BsonDocument totals) {
    return new Latency(
        MongoReads.count(totals, "ops"),
        MongoReads.count(totals, "micros"),
        MongoReads.count(totals, "longOps"),
        MongoReads.count(totals, "shortMicros"));
  }
}
