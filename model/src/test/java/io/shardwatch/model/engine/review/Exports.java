package io.shardwatch.model.engine.review;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.DocumentSampler;
import io.shardwatch.model.keys.EvenCut;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.testing.Fixtures;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/** Reviews of generated documents, which have a field {@code k} and a random {@code c}. */
final class Exports {
  static final long START = 1_800_057_600;
  static final long DAY = 86_400;

  private Exports() {}

  /**
   * @param seconds between the ObjectIds of two documents; 0 for documents without any
   */
  static List<BsonDocument> documents(int count, long seconds, IntFunction<BsonValue> k) {
    var random = new SplittableRandom(count);
    List<BsonDocument> documents = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      var document = new BsonDocument("k", k.apply(i)).append("c", new BsonInt32(random.nextInt()));
      byte[] id =
          ByteBuffer.allocate(12)
              .putInt((int) (START + i * seconds))
              .putLong(random.nextLong())
              .array();
      documents.add(
          seconds == 0 ? document : document.append("_id", new BsonObjectId(new ObjectId(id))));
    }
    return documents;
  }

  /** On four shards, with no current key. */
  static Review trying(List<BsonDocument> documents, String... candidates) {
    List<KeyPattern> keys = Stream.of(candidates).map(KeyPattern::parse).toList();
    return Reviewer.review(ReviewInput.of(collection(documents, keys, 4)), keys, List.of());
  }

  /** Under a current key, with the documents divided evenly, as the balancer leaves them. */
  static Review shardedOn(String current, int shards, List<BsonDocument> documents) {
    KeyPattern key = KeyPattern.parse(current);
    CollectionEvidence imagined = collection(documents, List.of(key), shards);
    List<Weighted> stored =
        documents.stream()
            .map(document -> new Weighted(key.position(key.valueIn(document)), 1))
            .toList();
    var layout =
        new CatalogEntry.Layout(
            "db.c",
            Fixtures.COLLECTION,
            ClusterTime.BEGINNING,
            key,
            true,
            Storage.DEFAULT,
            ClusterTime.BEGINNING,
            null);
    var home =
        new CollectionRouting(
            imagined.shape(),
            layout,
            EvenCut.of(stored, List.of(), imagined.shape(), Map.of()),
            ClusterTime.BEGINNING,
            Resources.UNKNOWN,
            0);
    return Reviewer.review(
        ReviewInput.of(
            CollectionEvidence.of("db.c", imagined.traffic(), Map.of(), home, KeyLimits.DEFAULT)));
  }

  static Trial first(Review review) {
    return review.choice().trials().get(0);
  }

  private static CollectionEvidence collection(
      List<BsonDocument> documents, List<KeyPattern> keys, int shards) {
    var sampler = new DocumentSampler(keys, List.of(), null);
    documents.forEach(sampler::add);
    return sampler.collection("db.c", ClusterShape.imagined(shards, ""));
  }
}
