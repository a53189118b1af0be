package io.shardwatch.simulation;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.bson.BsonDocument;

/**
 * What a simulated collection holds, as a bounded number of documents that each stand for the same
 * number of bytes. It grows with the inserts.
 */
final class StoredDocuments {
  /** Gives each of four shards its share of the bytes within about half a point. */
  private static final int KEPT = 8000;

  /** As many as the catalog connector takes. */
  private static final int SAMPLED = 2000;

  private final String namespace;
  private final Random random;
  private final List<StoredDocument> kept = new ArrayList<>();
  private long bytesEach;
  private long bytesSinceLastKept;

  private record StoredDocument(BsonDocument fields, int bytes) {}

  /** At the start, each flow has its share of the keys, and the first gives the size. */
  StoredDocuments(Scenario.Collection collection, long start, SplittableRandom seed) {
    namespace = collection.name();
    random = new Random(seed.nextLong());
    int documentBytes = collection.writes().get(0).bytes();
    long bytes = 1_000_000L * collection.storedMegabytes();
    bytesEach = Math.max(1, Math.max(documentBytes, bytes / KEPT));
    double rate = collection.writes().stream().mapToDouble(flow -> flow.rate().at(0)).sum();
    for (Scenario.Flow flow : collection.writes()) {
      var source = new KeySource(flow, seed.split());
      long count = Math.round(flow.rate().at(0) / rate * (double) bytes / (double) bytesEach);
      for (long i = 0; i < count; i++) {
        kept.add(new StoredDocument(source.storedBefore(start, seed), documentBytes));
      }
    }
  }

  void add(FeedRecord.Write write) {
    bytesSinceLastKept += write.operation() == Operation.INSERT ? write.bytes() : 0;
    for (; bytesSinceLastKept >= bytesEach; bytesSinceLastKept -= bytesEach) {
      BsonDocument fields = Objects.requireNonNullElse(write.document(), write.documentKey());
      kept.add(new StoredDocument(fields, write.bytes()));
    }
    if (kept.size() >= 2 * KEPT) {
      Collections.shuffle(kept, random);
      kept.subList(kept.size() / 2, kept.size()).clear();
      bytesEach *= 2;
    }
  }

  long bytesWhere(Predicate<BsonDocument> which) {
    return bytesEach * kept.stream().map(StoredDocument::fields).filter(which).count();
  }

  Map<String, Long> bytesByShard(KeyPattern key, Placement placement) {
    Map<String, Long> bytes = new TreeMap<>();
    for (StoredDocument document : kept) {
      bytes.merge(
          placement.shardAt(key.position(key.valueIn(document.fields))), bytesEach, Long::sum);
    }
    return bytes;
  }

  StoredSample sample(List<String> fields, ClusterTime now) {
    var columns = new KeyPattern(fields, -1);
    Collections.shuffle(kept, random);
    return new StoredSample(
        namespace,
        now,
        fields,
        List.of(),
        kept.stream()
            .limit(SAMPLED)
            .map(one -> new StoredSample.Document(columns.valueIn(one.fields), one.bytes))
            .toList());
  }
}
