package io.shardwatch.model.engine.review;

import static io.shardwatch.model.engine.review.Exports.DAY;
import static io.shardwatch.model.engine.review.Exports.START;
import static io.shardwatch.model.engine.review.Exports.documents;
import static io.shardwatch.model.engine.review.Exports.first;
import static io.shardwatch.model.engine.review.Exports.shardedOn;
import static io.shardwatch.model.engine.review.Exports.trying;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Symptom;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportReviewTest {
  private final SplittableRandom random = new SplittableRandom(3);

  @ParameterizedTest(name = "{0}, {1} documents each, {2} s apart")
  @CsvSource({
    "date,40,2160",
    "date,2,43200",
    "text,5,17280",
    "date,10,0",
    "number,6,600",
    "number,50,0",
    "token,50,60"
  })
  void valuesThatTakeTurnsLoseWhetherHashedOrGivenASuffix(String form, int each, long seconds) {
    List<BsonDocument> documents = documents(2000, seconds, i -> turn(form, i / each));

    Review review =
        trying(documents, "{k: 'hashed'}", "{k: 1, c: 'hashed'}", "{k: 'hashed', c: 1}", "{c: 1}");

    assertThat(review.recommended()).isEqualTo(KeyPattern.parse("{c: 1}"));
    assertThat(review.choice().trials().subList(0, 3))
        .allSatisfy(
            trial -> {
              assertThat(trial.findings()).containsExactly(AlertKind.MONOTONIC_KEY);
              assertThat(trial.prediction().busiestShare()).isGreaterThan(0.9);
            });
  }

  @ParameterizedTest
  @CsvSource({"{k: 1},1", "{k: 1},20", "'{k: \"hashed\"}',20"})
  void aMovingKeysRowHasTheWritesOnTheShardOfItsLatestValue(String key, int each) {
    List<BsonDocument> documents = documents(2000, DAY / 20, i -> new BsonInt32(i / each));

    Review review = shardedOn(key, 4, documents);

    KeyPattern current = KeyPattern.parse(key);
    String shard =
        review
            .collection()
            .placement()
            .shardAt(current.position(current.valueIn(documents.get(1999))));
    assertThat(first(review).symptoms())
        .singleElement()
        .extracting(Symptom::kind, Symptom::shard)
        .containsExactly(AlertKind.MONOTONIC_KEY, shard);
    assertThat(first(review).prediction().writeShares().get(shard)).isGreaterThan(0.95);
    assertThat(review.recommended())
        .isEqualTo(KeyPattern.parse(each == 1 ? "{k: 'hashed'}" : "{_id: 'hashed'}"));
  }

  @Test
  void aTenantThatIsAlwaysBigIsRefined() {
    Review review =
        shardedOn(
            "{k: 1}",
            4,
            documents(
                2000, 600, i -> new BsonInt32(random.nextBoolean() ? 77 : random.nextInt(400))));

    assertThat(first(review).findings()).containsExactly(AlertKind.HOT_KEY);
    assertThat(review.plan().cure()).isEqualTo(Remedy.REFINE);
  }

  @Test
  void bigTenantsThatWriteInBatchesHandOverToNobody() {
    Review review = trying(documents(2000, 1, i -> new BsonInt32(i / 20 % 3 * 50)), "{k: 1, c: 1}");

    assertThat(review.choice().objectionsTo(first(review))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"8,{c: 1}", "400,{k: 1}"})
  void amongEvenKeysTheOneWithoutALargeValueWins(int oneIn, String winner) {
    Review review =
        trying(
            documents(4000, 1, i -> new BsonInt32(i % oneIn == 0 ? 0 : random.nextInt())),
            "{k: 1}",
            "{c: 1}");

    assertThat(review.choice().objectionsTo(first(review))).isEmpty();
    assertThat(review.recommended()).isEqualTo(KeyPattern.parse(winner));
    assertThat(
            ReviewJson.of(review)
                .path("reasons")
                .toString()
                .contains("cannot move once the collection passes 2.0 GB"))
        .isEqualTo(oneIn == 8);
  }

  @Test
  void oneEdgeOnEachShardIsKept() {
    Review review =
        shardedOn("{k: 1}", 4, documents(2000, 600, i -> new BsonInt32(i % 4 * 100_000 + i)));

    assertThat(first(review).findings()).isEmpty();
    assertThat(review.recommended()).isEqualTo(KeyPattern.parse("{k: 1}"));
    assertThat(review.plan().steps()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2,1,RISING", "12,1,RISING", "3,-1,FALLING"})
  void aDumpOfOneShardAfterAnotherStillShowsTheTrend(int runs, int sign, Direction direction) {
    int each = 1800 / runs;

    Trial trial =
        first(
            trying(
                documents(1800, 0, i -> new BsonInt32(sign * (i % each * runs + i / each))),
                "{k: 1}"));

    assertThat(trial.direction()).isEqualTo(direction);
    assertThat(trial.prediction().busiestShare()).isGreaterThan(0.9);
  }

  @Test
  void aSampleOfFastRoundsThroughManyCustomersHasNoTrend() {
    // Five rounds of 40 s each, in which the sample meets few customers twice.
    List<BsonDocument> documents =
        documents(200, 1, i -> new BsonInt32(i % 40 * 250 + random.nextInt(250)));

    assertThat(first(trying(documents, "{k: 1}")).direction()).isEqualTo(Direction.NONE);
  }

  @Test
  void sensorsThatReportInOrderHaveNoTrend() {
    assertThat(first(trying(documents(2000, 1, i -> new BsonInt32(i % 200)), "{k: 1}")).findings())
        .isEmpty();
  }

  @Test
  void longValuesWithOneStartSpreadUnderAHash() {
    Review review =
        shardedOn("{k: 'hashed'}", 4, documents(2000, 1, i -> new BsonString("x".repeat(500) + i)));

    assertThat(first(review).findings()).isEmpty();
    assertThat(first(review).prediction().busiestShare()).isLessThan(0.3);
  }

  @ParameterizedTest(name = "{0} on {1} shards")
  @CsvSource({
    "{c: 1},4",
    "{c: 1},16",
    "'{_id: \"hashed\"}',4",
    "{k: 1},2",
    "{k: 1},4",
    "'{k: \"hashed\"}',4",
    "'{k: 1, c: 1}',16",
    "'{k: 1, _id: \"hashed\"}',40"
  })
  void healthyKeysRaiseNothingInASmallSample(String key, int shards) {
    for (int seed = 0; seed < 15; seed++) {
      Review review =
          shardedOn(key, shards, documents(2000 + seed, 1 + 400L * seed, i -> zipfTenant()));

      assertThat(first(review).findings()).as("seed " + seed).isEmpty();
      assertThat(review.recommended()).as("seed " + seed).isEqualTo(KeyPattern.parse(key));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"order lines", "due dates", "birthdays", "dated tenants"})
  void burstsAndUnrelatedDatesAreNoHandOver(String kind) {
    IntFunction<BsonValue> k =
        switch (kind) {
          case "order lines" -> i -> new BsonInt64(new SplittableRandom(i / 8).nextLong());
          case "due dates" -> i -> turn("date", i / 40 + random.nextInt(-30, 30));
          case "birthdays" -> i -> turn("date", -random.nextInt(20_000));
          default ->
              i ->
                  new BsonString(
                      turn("text", i / 40).asString().getValue()
                          + "/"
                          + (char) ('a' + random.nextInt(26)));
        };

    Review review = trying(documents(2000, DAY / 40, k), "{k: 'hashed'}");

    assertThat(review.choice().objectionsTo(first(review))).isEmpty();
  }

  /** Of 1,000, where the largest has a tenth of the documents. */
  private BsonValue zipfTenant() {
    return new BsonInt32((int) Math.pow(1000, random.nextDouble()) * 7919 % 1009);
  }

  private static BsonValue turn(String form, int number) {
    return switch (form) {
      case "date" -> new BsonDateTime(1000 * (START + number * DAY));
      case "text" -> new BsonString(LocalDate.ofEpochDay(START / DAY + number).toString());
      case "number" -> new BsonInt32(number);
      default -> new BsonString(Long.toHexString(new SplittableRandom(number).nextLong()));
    };
  }
}
