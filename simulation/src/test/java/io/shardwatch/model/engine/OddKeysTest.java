package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.review.Heatmap;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.testing.TruthValues;
import io.shardwatch.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An exception in a rule or a review would stop the judge, so both meet every kind of key value.
 */
class OddKeysTest {

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
  void anyValueCanBeHotAndBeReviewed(int seed) {
    List<BsonValue> values = new ArrayList<>(TruthValues.all());
    List<BsonValue> hottest =
        List.of(
            new BsonMinKey(),
            new BsonMaxKey(),
            new BsonDouble(Double.NaN),
            new BsonString("é".repeat(5000)));
    values.addAll(hottest);
    String key = List.of("{a: 1}", "{a: \"hashed\", b: 1}", "{a: 1, b: \"hashed\"}").get(seed % 3);
    Catalog catalog =
        new Simulation(
                Played.scenario(key, "1m", "{rate: 1, fields: {a: between 0 99, b: between 0 99}}"),
                0,
                seed)
            .catalog();
    var reviews = new Reviews(Shelves.onHeap());
    var replay = new Replay(catalog, Scope.ALL, RuleSettings.DEFAULT, reviews::accept);
    var random = new SplittableRandom(seed);
    Supplier<BsonValue> any = () -> values.get(random.nextInt(values.size()));
    for (int i = 0; i < 16_000; i++) {
      BsonValue hot = hottest.get(seed % 4);
      var documentKey =
          new BsonDocument("a", i % 8 == 0 ? any.get() : hot)
              .append("b", i % 8 == 0 ? any.get() : hot)
              .append("_id", any.get());
      replay.accept(
          new FeedRecord.Write(
              Operation.values()[i % 4],
              ClusterTime.of(Played.START + i / 80, i),
              "app.c",
              null,
              documentKey,
              null,
              100));
    }

    assertThat(replay.finish().firing())
        .extracting(Alert::kind)
        .contains(AlertKind.HOT_KEY, AlertKind.HOT_SHARD);
    assertThat(replay.alerts())
        .allMatch(
            alert ->
                AlertJson.of(alert, "c").has("plan")
                    && alert.advice().plan().cure() != NoRemedy.FAILED);
    ReviewInput input = replay.view().reviewInputOf("app.c", reviews.trafficOf("app.c"));
    assertThat(ReviewJson.of(Reviewer.review(input)).at("/keys/0/findings").toString())
        .contains("hot_key");
    assertThat(Heatmap.of(input.whole(), input.findings()).bands()).isNotEmpty();
  }
}
