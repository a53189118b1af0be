package io.shardwatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.RowSample;
import io.shardwatch.model.testing.Damage;
import io.shardwatch.model.testing.Fixtures;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

class PackedSketchTest {
  private static final RecordFormat FORMAT = StoredFormats.ofShelf("sketch");

  private static final BsonArray EVERY_TYPE =
      BsonArray.parse(
          """
          [-7, NumberLong("-9000000000"), 1.5, NumberDecimal("2.50"), "é", true, null, MinKey,
           MaxKey, ISODate("2026-01-01T00:00:00Z"), ObjectId("0123456789abcdef01234567"),
           BinData(4, "AAAAAAAAAAAAAAAAAAAAAQ=="), BinData(2, "AQI="), BinData(128, ""),
           Timestamp(5, 6), /a/i, {a: [1, {b: 2}]}]
          """);

  /** Of the keys 0 and 1, as release 0.3.0 stored it. */
  private static final byte[] BY_NAME =
      Base64.getMimeDecoder()
          .decode(
              """
              ATopCgf6hnBhdHRlcm76hWZpZWxkc/hAa/mKaGFzaGVkRmllbGTB+4RzaW5jZSUZAAAAAICFbGV2ZWxz
              +PpBwodmcmVxdWVudPqEdG90YWzEjGluc2VydGVkQnl0ZXMkA4iEZmxvb3LAhXZhbHVlc/j6gWlkJQMQ
              TSh5DhVnUJ+Ca2V5/YwMAAAAEDAAAQAAAACFd3JpdGVzwoVtaXNzZWTAhmluc2VydHPAhmRlbGV0ZXPA
              R8D7+kolAT9RIgtHIFoYoUv9jAwAAAAQMAAAAAAAAEzCTcBOwk/ARyQDiPv5+4dkaXN0aW5jdPqFdG9r
              ZW5z+CQZBGpHuyQLfQoRv/mIcmVnaXN0ZXJz/YD7+/lOwo1pbnNlcnRlZFZhbHVlc/pR+CQLfQoRv/lS
              /YD7i2luc2VydFNhbXBsZfqFY3V0b2ZmJQN/f39/f39/f76Dcm93c/j6g2RyYXclAwJhS3ZlAAAAgIN0
              aW1lJTIAAAAAgIhvcGVyYXRpb25FSU5TRVJUS/2MDAAAABAwAAAAAAAASv2MDAAAABAwAAAAAAAAhGJ5
              dGVzJAOIhHNoYXJkQGH7+fuKb3RoZXJTYW1wbGX6VSUDf39/f39/f3++Vvj6VyUDdRJNJC4/f3+/WCUy
              AAAAAIJZRVVQREFURUv9jAwAAAAQMAABAAAAAEr9jAwAAAAQMAABAAAAAFokA4hbA/v5+0H4+oZtaXNz
              aW5nwIVhcnJheXPAiGZyYWN0aW9uc8CGdXBkYXRlc8D7+fs=
              """);

  @Test
  void everyTypeOfKeyComesBackAsItWas() {
    assertComesBack(sketchOf(EVERY_TYPE));
  }

  @Test
  void soDoesASketchOfMoreValuesThanItLists() {
    assertComesBack(sketchOf(numbers(5000)));
  }

  /** If this fails, give every record with a sketch a new version and an upgrader. */
  @Test
  void theBytesArePinned() {
    String bytes = HexFormat.of().formatHex(FORMAT.write(sketchOf(EVERY_TYPE)));

    assertThat(Fingerprints.of(bytes)).isEqualTo(-6852671849886207173L);
  }

  @Test
  void aSketchThatWasStoredByNameStillOpens() {
    for (String shelf : List.of("sketch", "era-sketch")) {
      assertThat(FORMAT.write(StoredFormats.ofShelf(shelf).read(BY_NAME, KeySketch.class)))
          .isEqualTo(FORMAT.write(sketchOf(numbers(2))));
    }
  }

  @Test
  void soDoesOneWithinASummary() {
    KeySketch sketch = sketchOf(numbers(2));
    var writes = new Summary.Writes(200, "db.c", ShardCounts.NONE, ClusterTime.of(200, 1), sketch);
    var candidate = new Summary.Candidate(200, "db.c", sketch);

    assertOpens(StoredFormats.SUMMARY, writes);
    assertOpens(StoredFormats.SUMMARY, candidate);
    assertOpens(StoredFormats.ofShelf("pending"), writes);
    assertOpens(StoredFormats.ofShelf("pending-candidate"), candidate);
  }

  @Test
  void damagedBytesAreReadOrRefused() {
    byte[] whole = FORMAT.write(sketchOf(EVERY_TYPE));
    var random = new SplittableRandom(1);
    int refused = 0;
    for (int i = 0; i < 1000; i++) {
      try {
        FORMAT.read(Damage.to(whole, random), KeySketch.class);
      } catch (BadInputException expected) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static void assertOpens(RecordFormat format, Summary summary) {
    ObjectNode earlier = format.read(format.write(summary), ObjectNode.class);
    earlier.set("sketch", StoredFormats.FIRST.read(BY_NAME, ObjectNode.class));

    assertThat(format.write(format.read(StoredFormats.FIRST.write(earlier), Summary.class)))
        .isEqualTo(format.write(summary));
  }

  /** The parts are compared as stored bytes, since equal key values may differ in type. */
  private static void assertComesBack(KeySketch sketch) {
    KeySketch read = FORMAT.read(FORMAT.write(sketch), KeySketch.class);

    assertThat(StoredFormats.FIRST.write(partsOf(read)))
        .isEqualTo(StoredFormats.FIRST.write(partsOf(sketch)));
  }

  private static List<Object> partsOf(KeySketch sketch) {
    return List.of(
        sketch.pattern(),
        sketch.since(),
        sketch.levels(),
        sketch.inserts(),
        sketch.insertedValues(),
        sketch.insertSample(),
        sketch.otherSample(),
        sketch.fields());
  }

  private static List<BsonValue> numbers(int count) {
    return IntStream.range(0, count).<BsonValue>mapToObj(BsonInt32::new).toList();
  }

  private static KeySketch sketchOf(List<BsonValue> values) {
    var sketcher = new KeySketcher(Fixtures.KEY, ClusterTime.of(100, 0), RowSample.CAPACITY);
    for (int i = 0; i < values.size(); i++) {
      var write =
          new FeedRecord.Write(
              Operation.values()[i % 4],
              ClusterTime.of(200 + i / 4, i),
              "db.c",
              null,
              new BsonDocument("_id", values.get(i)),
              null,
              100);
      KeyValue key = KeyValue.of(values.get(i));
      sketcher.add(write, key, key, "a");
    }
    return sketcher.build();
  }
}
