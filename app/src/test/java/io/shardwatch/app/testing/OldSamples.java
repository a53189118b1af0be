package io.shardwatch.app.testing;

import com.mongodb.client.model.Filters;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bson.BsonBinary;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Leaves query samples on the shards, as a collection has them days after sampling was on. */
public final class OldSamples {
  private static final int BATCH = 10_000;

  /** Random ids would make a small cache thrash on their index, which no scan reads. */
  private static final AtomicLong STORED = new AtomicLong();

  private final RealCluster cluster;
  private final String namespace;
  private final BsonValue uuid;

  public OldSamples(RealCluster cluster, String namespace) {
    this.cluster = cluster;
    this.namespace = namespace;
    cluster.admin("{configureQueryAnalyzer: '%s', mode: 'full', samplesPerSecond: 1}", namespace);
    cluster.admin("{configureQueryAnalyzer: '%s', mode: 'off'}", namespace);
    uuid =
        cluster
            .collection("config.collections")
            .find(Filters.eq(namespace), BsonDocument.class)
            .first()
            .get("uuid");
  }

  public void add(String shard, int count, Duration age, String name, IntFunction<String> command) {
    long expiry = Instant.now().plus(Duration.ofDays(7)).minus(age).toEpochMilli();
    var stored =
        cluster
            .client(shard)
            .getDatabase("config")
            .getCollection("sampledQueries", BsonDocument.class);
    for (int from = 0; from < count; from += BATCH) {
      stored.insertMany(
          IntStream.range(from, Math.min(count, from + BATCH))
              .mapToObj(
                  i ->
                      new BsonDocument("_id", new BsonBinary(new UUID(0, STORED.incrementAndGet())))
                          .append("ns", new BsonString(namespace))
                          .append("collectionUuid", uuid)
                          .append("cmdName", new BsonString(name))
                          .append("cmd", BsonDocument.parse(command.apply(i)))
                          .append("expireAt", new BsonDateTime(expiry + i)))
              .toList());
    }
  }
}
