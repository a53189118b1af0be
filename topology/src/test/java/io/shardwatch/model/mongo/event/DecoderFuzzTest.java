package io.shardwatch.model.mongo.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.testing.Damage;
import io.shardwatch.model.testing.Fixtures;
import io.shardwatch.model.testing.TruthValues;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.store.StoredFormats;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDbPointer;
import org.bson.BsonDocument;
import org.bson.BsonJavaScript;
import org.bson.BsonJavaScriptWithScope;
import org.bson.BsonNull;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonSymbol;
import org.bson.BsonUndefined;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;

class DecoderFuzzTest {
  private static final List<BsonValue> VALUES =
      Stream.concat(
              TruthValues.all().stream(),
              Stream.of(
                  new BsonRegularExpression("a.*", "i"),
                  new BsonSymbol("s"),
                  new BsonUndefined(),
                  new BsonJavaScript("f()"),
                  new BsonJavaScriptWithScope("f()", BsonDocument.parse("{a: [1]}")),
                  new BsonDbPointer("a.b", new ObjectId(new byte[12])),
                  new BsonBinary(BsonBinarySubType.OLD_BINARY, new byte[] {1, 2})))
          .toList();

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void everyValueIsReadAndStoredAsTheDriverWould() {
    for (int i = 0; i < VALUES.size(); i++) {
      BsonDocument event = event(i, VALUES.get(i));
      assertThat(((FeedRecord.Write) FeedDecoder.decode(null, BsonBytes.of(event))).documentKey())
          .isEqualTo(event.get("documentKey"));
      KeyValue key = KeyValue.of(VALUES.get(i), any());
      assertThat(StoredFormats.SUMMARY.read(StoredFormats.SUMMARY.write(key), byte[].class))
          .isEqualTo(BsonBytes.of(new BsonDocument("0", key.field(0)).append("1", key.field(1))));
    }
  }

  @Test
  void everyLengthIsThatOfTheDriversBytes() {
    for (BsonValue value : VALUES) {
      BsonDocument document =
          event(1, value).append("größe", new BsonArray(Collections.nCopies(12, any())));
      assertThat(BsonBytes.lengthOf(document)).isEqualTo(BsonBytes.of(document).length);
    }
  }

  @Test
  void manyNamesNeverStandInForEachOther() {
    for (int i = 0; i < 40_000; i++) {
      String name =
          Long.toString(random.nextLong(1L << random.nextInt(1, 62)), 36)
              .repeat(random.nextInt(1, 4));
      BsonDocument event =
          event(i, BsonNull.VALUE)
              .append(
                  "ns",
                  new BsonDocument("db", new BsonString("d")).append("coll", new BsonString(name)))
              .append("documentKey", new BsonDocument(name, BsonNull.VALUE));
      var write = (FeedRecord.Write) FeedDecoder.decode(null, BsonBytes.of(event));
      assertThat(write.namespace() + write.documentKey().keySet())
          .isEqualTo("d." + name + '[' + name + ']');
    }
  }

  /** An exception further on would stop the topology at the same record after every restart. */
  @Test
  void whateverDecodesCanBeFoldedSentAndRead() {
    var scope =
        new Scope(
            List.of(),
            List.of(),
            Map.of("db.c", List.of(KeyPattern.parse("{'a.b': 'hashed', c: 1}"))));
    var accounted = new AtomicLong();
    var fold =
        new Fold(
            "p",
            Fixtures.twoChunks(),
            scope,
            Shelves.onHeap(),
            summary ->
                accounted.addAndGet(
                    recordsIn(
                        StoredFormats.SUMMARY.read(
                            StoredFormats.SUMMARY.write(summary), Summary.class))));
    int records = 40_000;
    for (int i = 0; i < records; i++) {
      BsonDocument event = event(i, any());
      byte[] form = i % 4 == 0 ? event.toJson().getBytes(UTF_8) : BsonBytes.of(event);
      fold.accept(FeedDecoder.decode(null, Damage.to(form, random)), i);
      if (i % 100 == 0) {
        fold.drain();
      }
    }
    fold.finish();
    assertThat(accounted).hasValue(records);
  }

  @Test
  void aDamagedRoutingSnapshotIsReadOrRefused() {
    byte[] whole =
        BsonBytes.of(
            Fixtures.snapshot(
                100, Fixtures.chunk(null, 0, "a", 100), Fixtures.chunk(0, null, "b", 100)));
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      BsonDocument damaged;
      try {
        damaged = new RawBsonDocument(Damage.to(whole, random)).decode(new BsonDocumentCodec());
      } catch (RuntimeException | OutOfMemoryError notEvenBson) {
        continue;
      }
      try {
        Catalog.of(List.of(Snapshot.parse(damaged)));
      } catch (BadInputException expected) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(500);
  }

  @Test
  void aDamagedCatalogRecordIsReadOrRefused() {
    List<CatalogEntry> entries =
        new CatalogDiff()
            .next(Snapshot.parse(Fixtures.snapshot(100, Fixtures.chunk(null, null, "a", 100))));
    int refused = 0;
    for (int i = 0; i < 10_000; i++) {
      try {
        StoredFormats.SUMMARY.read(
            Damage.to(StoredFormats.SUMMARY.write(entries.get(i % entries.size())), random),
            CatalogEntry.class);
      } catch (BadInputException expected) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(5000);
  }

  private static long recordsIn(Summary summary) {
    if (summary instanceof Summary.Writes writes) {
      return writes.counts().routed() + writes.counts().unrouted();
    }
    return summary instanceof Summary.Mark mark
        ? mark.skipped().duplicates() + mark.skipped().rejected() + mark.skipped().ignored()
        : 0;
  }

  private BsonDocument event(int increment, BsonValue key) {
    return ChangeEvents.of(
        new FeedRecord.Write(
            Operation.INSERT,
            ClusterTime.of(200, increment),
            "db.c",
            Fixtures.COLLECTION,
            new BsonDocument("k", key).append("_id", any()),
            null,
            0,
            new BsonDocument("a", new BsonDocument("b", any())).append("c", any()),
            List.of()));
  }

  private BsonValue any() {
    return VALUES.get(random.nextInt(VALUES.size()));
  }
}
