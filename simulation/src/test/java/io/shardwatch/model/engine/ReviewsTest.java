package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.keys.Check;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.testing.Fixtures;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewsTest {
  private static final long HOUR = 3600;

  @Test
  void theEvidenceCoversTheLastWeekInBoundedState() {
    Shelves shelves = Shelves.onHeap();
    var reviews = new Reviews(shelves);
    var fold = new Fold("p", Fixtures.twoChunks(), Scope.ALL, Shelves.onHeap(), reviews::accept);
    var random = new SplittableRandom(1);
    for (long hour = 1; hour <= 10 * 24; hour++) {
      // The last hour alone would make one value look hot.
      for (int i = 0; i < 20; i++) {
        fold.accept(
            Fixtures.insert(hour * HOUR, i, hour == 10 * 24 ? 5 : random.nextInt()), 20 * hour + i);
      }
    }
    fold.drain();

    List<Traffic.Era> eras = reviews.trafficOf("db.c").eras();
    assertThat(eras.get(eras.size() - 1).until() - eras.get(0).from())
        .isBetween(160 * HOUR, 168 * HOUR);
    assertThat(shelves.open("era-sketch", KeySketch.class).keys(""))
        .hasSameSizeAs(eras)
        .hasSizeLessThanOrEqualTo(32);
    ReviewInput input =
        new Replay(Fixtures.twoChunks(), Scope.ALL, RuleSettings.DEFAULT)
            .view()
            .reviewInputOf("db.c", reviews.trafficOf("db.c"));
    assertThat(Reviewer.review(input).choice().trials().get(0).findings()).isEmpty();
  }

  @Test
  void withNoQueriesKnownTheRepairKeepsTheCurrentPrefix() {
    Review review =
        review(
            Played.scenario(
                "{t: 1}",
                "3m",
                "{rate: 30, fields: {t: between 0 999}}",
                "{rate: 70, fields: {t: one-of 7}}"),
            snapshot -> snapshot,
            null);
    assertThat(ReviewJson.of(review).path("summary").asText())
        .isEqualTo("Refine the key to {t: 1, _id: \"hashed\"}.");
    assertThat(ReviewJson.of(review).path("reasons"))
        .anyMatch(reason -> reason.asText().matches("No queries are known.*mode \"off\".*"));
  }

  @Test
  void theCurrentKeysRowShowsWhereTheWritesReallyGo() {
    Review review =
        review(
            Played.scenario(
                "{t: 1}",
                "3m",
                "{rate: 40, fields: {t: between 0 999}}",
                "{rate: 60, fields: {t: between 800 999}}"),
            snapshot -> snapshot,
            null);
    JsonNode row = ReviewJson.of(review).at("/keys/0");

    assertThat(Stream.of("/writeShares/shard3", "/byteShares/shard3", "/busiestShardShare"))
        .allSatisfy(path -> assertThat(row.at(path).asDouble()).isCloseTo(0.7, within(0.04)));
    assertThat(review.plan().cure()).isEqualTo(Remedy.MOVE_RANGES);
  }

  @Test
  void theWholeEvidenceOverrulesARefineThatRestsOnOneBatch() {
    Review review =
        review(
            Played.scenario(
                "{k: 1}",
                "40m",
                "{rate: 4, fields: {k: between 0 999}}",
                "{rate: {10m: 6, 601s: 0}, fields: {k: one-of 310}}",
                "{rate: {10m: 0, 601s: 6, 20m: 6, 1201s: 0}, fields: {k: one-of 920}}",
                "{rate: {20m: 0, 1201s: 6, 30m: 6, 1801s: 0}, fields: {k: one-of 40}}",
                "{rate: {30m: 0, 1801s: 6}, fields: {k: one-of 650}}"),
            snapshot -> snapshot,
            null);

    assertThat(review.findings()).extracting(Finding::kind).containsExactly(AlertKind.HOT_KEY);
    assertThat(review.recommended()).isEqualTo(KeyPattern.HASHED_ID);
  }

  @Test
  void queriesThatComeAfterAnAlertsPlanKeepItFromScatteringThem() {
    ReviewInput blind =
        inputOf(
            Played.scenario("{at: 1}", "5m", "{rate: 30, fields: {at: date, c: between 0 99999}}"),
            snapshot -> snapshot,
            null,
            "{c: 1}");
    var query = CollectionDetails.Query.of(BsonDocument.parse("{c: 5}"), null, false, null, 9);
    ReviewInput knowing =
        blind.with(its -> its.knowing(its.details().withQueries(List.of(query)), its.sample()));

    assertThat(knowing.published().plan().newKey()).contains(KeyPattern.parse("{at: 'hashed'}"));
    assertThat(Reviewer.review(knowing).recommended()).isEqualTo(KeyPattern.parse("{c: 1}"));
  }

  @Test
  void aCandidateSaysHowManyWritesItRestsOn() {
    Review review =
        review(
            Played.scenario(
                "{at: 1}",
                "3m",
                "{rate: 30, fields: {at: date, c: between 0 99999}}",
                "{rate: 10, operation: update, fields: {at: date}}"),
            snapshot -> snapshot,
            null,
            "{c: 1}");
    assertThat(review.choice().trials().get(1).coverage()).isCloseTo(0.75, within(0.02));
    assertThat(review.choice().trials().get(0).coverage()).isEqualTo(1);
  }

  @Test
  void aUniqueIndexBlocksKeysThatDoNotLeadItAndRealSizesGiveTheFreeSpace() {
    var details =
        new CollectionDetails(
            List.of(new CollectionDetails.Index(List.of("c", "n"), -1, true, true)),
            new CollectionDetails.Sizes(6L << 30, 2L << 30, null),
            null,
            false);
    Review review =
        review(
            Played.scenario("{at: 1}", "3m", "{rate: 30, fields: {at: date, c: between 0 99999}}"),
            snapshot -> snapshot,
            details,
            "{c: 1}");
    assertThat(review.recommended()).isEqualTo(KeyPattern.parse("{c: 1}"));
    assertThat(ReviewJson.of(review).at("/migration/notes").toString())
        .contains("each shard needs 4.0 GB free");
    assertThat(review.plan().steps()).singleElement().isInstanceOf(Step.Reshard.class);
  }

  @Test
  void zonesAreCarriedOverAndBlockAKeyThatCannotHoldThem() {
    Review review =
        review(
            Played.scenario(
                "{r: 1, at: 1}", "3m", "{rate: 30, fields: {r: one-of eu us, at: date}}"),
            snapshot ->
                snapshot
                    .append(
                        "shards",
                        BsonArray.parse(
                            "[{_id: 'shard0', tags: ['EU']}, {_id: 'shard1', tags: ['EU']}, {_id:"
                                + " 'shard2'}, {_id: 'shard3'}]"))
                    .append(
                        "tags",
                        BsonArray.parse(
                            "[{ns: 'app.c', tag: 'EU', min: {r: 'eu', at: MinKey}, max: {r: 'eu',"
                                + " at: MaxKey}}]")),
            null,
            "{_id: 'hashed'}");
    assertThat(ReviewJson.of(review).at("/plan/steps/0/zones"))
        .hasToString(
            "[{'zone':'EU','min':{'r':'eu','at':{'$minKey':1}},'max':{'r':'eu','at':{'$maxKey':1}}}]"
                .replace('\'', '"'));
    assertThat(
            review
                .choice()
                .trialOf(KeyPattern.HASHED_ID)
                .orElseThrow()
                .has(Check.Topic.ZONES, Check.Result.BLOCKS))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({"between 100 200,MOVE_RANGES", "one-of 150,REFINE"})
  void loadThatShiftedLateIsNoReasonToReshard(String values, Cure action) {
    Review review =
        review(
            Played.scenario(
                "{t: 1}",
                "20m",
                "{rate: 40, fields: {t: between 0 999}}",
                "{rate: {15m: 0, 901s: 40}, fields: {t: " + values + "}}"),
            snapshot -> snapshot,
            null);
    assertThat(review.plan().cure()).isEqualTo(action);
    assertThat(ReviewJson.of(review).path("reasons"))
        .anyMatch(reason -> reason.asText().startsWith("The load has shifted"));
  }

  @ParameterizedTest
  @CsvSource({"update,true", "insert,false"})
  void fieldsThatOnlyAUniqueIndexKnowsAreAddedWithoutBoundsUnlessInsertsMayFollowThem(
      String operation, boolean refines) {
    var whole = KeyPattern.parse("{k: 'hashed', p: 1, q: 1}");
    Review review =
        review(
            Played.scenario(
                "{k: \"hashed\"}",
                "3m",
                "{rate: 30, operation: "
                    + operation
                    + ", fields: {k: between 0 999, _id: between 0 999999}}",
                "{rate: 30, operation: "
                    + operation
                    + ", fields: {k: one-of 7, _id: between 0 999999}}"),
            snapshot -> snapshot,
            new CollectionDetails(
                List.of(new CollectionDetails.Index(whole.fields(), -1, true, true)),
                null,
                null,
                false));

    assertThat(review.plan().newKey()).isEqualTo(Optional.of(whole).filter(key -> refines));
    if (refines) {
      assertThat(review.plan().steps())
          .containsExactly(new Step.CreateIndex(whole), new Step.Refine(whole));
      assertThat(review.plan().risks()).contains(Risk.MOVES_FOLLOW);
      JsonNode key = ReviewJson.of(review).at("/keys/1");
      assertThat(key.path("distinctValues").isNull()).isTrue();
      assertThat(List.of(key.path("topValues"), key.path("splitPoints")))
          .allMatch(JsonNode::isEmpty);
    }
  }

  private static Review review(
      Scenario scenario,
      UnaryOperator<BsonDocument> routing,
      CollectionDetails details,
      String... keys) {
    return Reviewer.review(inputOf(scenario, routing, details, keys));
  }

  private static ReviewInput inputOf(
      Scenario scenario,
      UnaryOperator<BsonDocument> routing,
      CollectionDetails details,
      String... keys) {
    var simulation = new Simulation(scenario, Played.START, 1);
    Catalog catalog =
        Catalog.of(List.of(Snapshot.parse(routing.apply(simulation.snapshots().get(0)))));
    if (details != null) {
      catalog.apply(new CatalogEntry.Details("app.c", details, ClusterTime.BEGINNING));
    }
    List<KeyPattern> candidates = Stream.of(keys).map(KeyPattern::parse).toList();
    var reviews = new Reviews(Shelves.onHeap());
    var replay =
        new Replay(
            catalog,
            new Scope(List.of(), List.of(), Map.of("app.c", candidates)),
            RuleSettings.DEFAULT,
            reviews::accept);
    LongStream.range(0, scenario.duration().toSeconds())
        .forEach(second -> simulation.writesAt(Played.START + second).forEach(replay::accept));
    replay.finish();
    return replay.view().reviewInputOf("app.c", reviews.trafficOf("app.c"));
  }
}
