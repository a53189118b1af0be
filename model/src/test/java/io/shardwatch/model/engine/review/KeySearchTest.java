package io.shardwatch.model.engine.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.keys.DocumentSampler;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMinKey;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeySearchTest {
  private static final DateTimeFormatter HTTP =
      DateTimeFormatter.RFC_1123_DATE_TIME.withZone(ZoneOffset.UTC);
  private final SplittableRandom random = new SplittableRandom(11);

  @ParameterizedTest
  @CsvSource({"2,false", "4,false", "12,false", "4,true"})
  void aFlagIsNeverTheKeyNorPartOfOneThatIsShown(int shards, boolean flagVaries) {
    Review review =
        review(
            shards,
            documents(
                i ->
                    new Document("isDeleted", flagVaries && random.nextInt(10) == 0)
                        .append("serial", token())),
            List.of(write("{isDeleted: false, serial: 'a'}")),
            "{_id: 1}");

    assertThat(review.recommended().fields()).containsExactly("serial");
    assertThat(review.choice().trials())
        .noneMatch(key -> key.pattern().fields().contains("isDeleted"));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void chanceInAFewHundredWritesHardlyEverTurnsDownASoundKey(int shards) {
    int turnedDown = 0;
    for (int run = 0; run < 300; run++) {
      List<BsonDocument> few =
          Stream.generate(() -> new Document("_id", token()).append("k", random.nextInt(1 << 24)))
              .limit(320)
              .map(Document::toBsonDocument)
              .toList();
      if (!review(shards, few, List.of(), "{k: 1}")
          .recommended()
          .equals(KeyPattern.parse("{k: 1}"))) {
        turnedDown++;
      }
    }

    assertThat(turnedDown).as("the rate is meant to be 1 in 1,000").isLessThanOrEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date",
        "iso",
        "millis",
        "counter",
        "objectId",
        "uuid1",
        "uuid7",
        "ulid",
        "weekday",
        "day"
      })
  void aShuffledFileDoesNotHideAClock(String form) {
    List<BsonDocument> documents =
        new ArrayList<>(
            documents(
                i ->
                    new Document("_id", token())
                        .append("at", clock(form, i))
                        .append("user", random.nextInt(5000))));
    Collections.shuffle(documents, new Random(1));
    Review review = review(4, documents, List.of(), "{at: 1}", "{user: 1}");

    assertThat(Exports.first(review).findings()).contains(AlertKind.MONOTONIC_KEY);
    assertThat(review.recommended()).isEqualTo(KeyPattern.parse("{user: 1}"));
  }

  @ParameterizedTest
  @CsvSource({"uuid1,true", "binary1,true", "weekday,true", "uuid1,false", "weekday,false"})
  void aFormThatGoesRoundIsAClockOnlyIfItHoldsTheTimeOfWriting(String form, boolean ownTime) {
    Review review =
        review(
            4,
            documents(
                i -> new Document("at", clock(form, ownTime ? i : random.nextInt(1_000_000)))),
            List.of(),
            "{at: 1}",
            "{at: 'hashed'}");

    assertThat(Exports.first(review).findings())
        .isEqualTo(ownTime ? List.of(AlertKind.MONOTONIC_KEY) : List.of());
    assertThat(review.choice().trials().get(1).findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"4,0.05", "4,0.16", "8,0.1", "3,0.5"})
  void theDocumentsThatLackAFieldAreDivided(int shards, double missing) {
    Review review =
        review(
            shards,
            documents(
                i ->
                    random.nextDouble() < missing
                        ? new Document()
                        : new Document("user", random.nextInt())),
            List.of(read("{user: 5}")),
            "{user: 'hashed'}");

    assertThat(review.recommended()).isEqualTo(KeyPattern.parse("{user: 1, _id: 'hashed'}"));
  }

  @ParameterizedTest
  @CsvSource({"4,0.3", "4,0.5", "8,0.5", "3,0.7"})
  void aBigTenantWithARisingSecondFieldGetsAHashedOne(int shards, double share) {
    Review review =
        review(
            shards,
            documents(
                i ->
                    new Document(
                            "tenant",
                            random.nextDouble() < share ? "big" : "t" + random.nextInt(300))
                        .append("at", clock("date", i))),
            List.of(read("{tenant: 't12'}")),
            "{tenant: 1, at: 1}");

    assertThat(review.recommended()).isEqualTo(KeyPattern.parse("{tenant: 1, _id: 'hashed'}"));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 6})
  void aBigTenantIsNotDividedByAStatusThatHappensToFit(int shards) {
    Review review =
        review(
            shards,
            documents(
                i ->
                    new Document("tenant", i % 5 < 2 ? 500 : random.nextInt(1000))
                        .append("status", random.nextInt(3))),
            List.of(read("{tenant: 1}").times(5), read("{tenant: 1, status: 1}")));

    assertThat(review.recommended().fields()).containsExactly("tenant", "_id");
  }

  @Test
  void aTenantThatFitsOneShardIsNotCutInTwo() {
    Review review =
        review(
            4,
            documents(
                i ->
                    new Document(
                        "tenant",
                        random.nextInt(48) / (i % 2 == 0 ? 12 : 1) * (i % 2 == 0 ? 12 : 1))),
            List.of(read("{tenant: 1}")));

    assertThat(review.recommended().fields()).containsExactly("tenant", "_id");
    assertThat(review.plan().stepsOf(Step.MoveRange.class))
        .hasSize(4)
        .allMatch(move -> move.range().min().field(1) instanceof BsonMinKey);
  }

  @Test
  void threeFieldsAreFoundAmongThirty() {
    Review review =
        review(
            6,
            documents(
                i -> {
                  var document = new Document();
                  IntStream.range(0, 27)
                      .forEach(
                          field -> document.append("f" + field, random.nextInt(1 << (field + 1))));
                  return document
                      .append("region", random.nextInt(2))
                      .append("geo", new Document("shop", random.nextInt(3)))
                      .append("ref", token());
                }),
            List.of(
                read("{region: 1}").times(5),
                read("{region: 1, 'geo.shop': 2}").times(5),
                Query.of(
                    BsonDocument.parse("{region: 1, 'geo.shop': 1, ref: 'a'}"),
                    null,
                    true,
                    WriteKind.UPSERT_MANY,
                    1)));

    assertThat(review.recommended())
        .isEqualTo(KeyPattern.parse("{region: 1, 'geo.shop': 1, ref: 'hashed'}"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSortedOrRangedMainQueryCountsAgainstHashing(boolean sorted) {
    Query main = sorted ? read("{}").sortedBy("rank") : read("{rank: {$gt: 5, $lt: 900}}");

    assertThat(
            review(
                    4,
                    documents(i -> new Document("rank", random.nextInt(1_000_000))),
                    List.of(main))
                .recommended())
        .isEqualTo(KeyPattern.parse("{rank: 1}"));
  }

  @Test
  void aQueueIsNotHashedAwayFromItsOldestFirstRead() {
    Review queue =
        Exports.shardedOn("{at: 1}", 4, documents(i -> new Document("at", clock("date", i))));
    Review review =
        Reviewer.review(
            ReviewInput.of(queue.collection()),
            List.of(),
            List.of(read("{state: 'new'}").sortedBy("at")));

    assertThat(queue.plan().cure()).isEqualTo(Remedy.RESHARD);
    assertThat(review.plan().cure()).isEqualTo(NoRemedy.NO_GOOD_KEY);
    assertThat(ReviewJson.of(review).path("reasons").toString())
        .contains("each of which must sort it");
  }

  @Test
  void oneArrayOutsideTheSampleStillRulesAFieldOut() {
    List<BsonDocument> documents =
        new ArrayList<>(
            Exports.documents(
                60_000, 1, i -> new BsonDocument("a", new BsonInt32(random.nextInt()))));
    documents.get(31_337).put("k", new BsonArray(List.of(new BsonDocument("a", new BsonInt32(1)))));

    assertThat(review(4, documents, List.of(read("{'k.a': 1}"))).recommended().fields())
        .doesNotContain("k.a");
  }

  @Test
  void oneValueIsAllOnOneShard() {
    assertThat(
            Exports.first(
                    review(4, documents(i -> new Document("path", "/")), List.of(), "{path: 1}"))
                .prediction()
                .busiestShare())
        .isCloseTo(1, within(1e-9));
  }

  private static Review review(
      int shards, List<BsonDocument> documents, List<Query> queries, String... candidates) {
    List<KeyPattern> keys = Stream.of(candidates).map(KeyPattern::parse).toList();
    var sampler = new DocumentSampler(keys, List.of(), null);
    documents.forEach(sampler::add);
    return Reviewer.review(
        ReviewInput.of(sampler.collection("db.c", ClusterShape.imagined(shards, "8.0"))),
        keys,
        queries);
  }

  /** With ObjectIds, unless they have an {@code _id}. */
  private static List<BsonDocument> documents(IntFunction<Document> fields) {
    return IntStream.range(0, 1500)
        .mapToObj(
            i -> {
              Document document = fields.apply(i);
              document.putIfAbsent("_id", clock("objectId", i));
              return document.toBsonDocument();
            })
        .toList();
  }

  /** Of the nth document. They are written about half an hour apart. */
  private static Object clock(String form, int n) {
    Instant time = Instant.ofEpochMilli(1000 * Exports.START + n * 1_777_777L);
    long ticks = 10_000 * time.toEpochMilli() + 0x01B21DD213814000L;
    String uuid1 =
        "%08x-%04x-1%03x-9a31-0242ac110002"
            .formatted(ticks & 0xFFFFFFFFL, ticks >> 32 & 0xFFFF, ticks >> 48);
    return switch (form) {
      case "date" -> new BsonDateTime(time.toEpochMilli());
      case "iso" -> time.toString();
      case "millis" -> time.toEpochMilli();
      case "counter" -> 70_000 + 3 * n;
      case "objectId" -> new ObjectId("%08x%016x".formatted(time.getEpochSecond(), n));
      case "uuid1" -> uuid1;
      case "binary1" -> new BsonBinary(UUID.fromString(uuid1));
      case "uuid7" -> new UUID(time.toEpochMilli() << 16 | 0x7000, Long.MIN_VALUE + n).toString();
      case "ulid" -> "01K%023d".formatted(n);
      case "weekday" -> HTTP.format(time);
      default -> time.toString().substring(0, 10);
    };
  }

  private String token() {
    return Long.toHexString(random.nextLong());
  }

  private static Query read(String filter) {
    return Query.of(BsonDocument.parse(filter), null, false, null, 1);
  }

  private static Query write(String filter) {
    return Query.of(BsonDocument.parse(filter), null, true, null, 1);
  }
}
