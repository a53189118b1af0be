package io.shardwatch.model.engine.review;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Planner;
import io.shardwatch.model.plan.Problems;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertAndReviewTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders = cluster.sharded("db.orders", "{k: 1}").stores(8, 0, 4000);

  @Test
  void theCurrentKeysRowSaysThatAnAlertFiresWhichAllItsWritesWouldNotRaise() {
    orders.writes(30, 0, 4000);
    cluster.play(3000);
    orders.writes(12, 7, 8);
    JsonNode review = ReviewJson.of(Reviewer.review(cluster.play(420).reviewInput(orders)));

    assertThat(review.at("/keys/0/findings")).isEmpty();
    assertThat(review.at("/keys/0/firing/0").asText()).isEqualTo("hot_key");
    assertThat(review.path("reasons").toString())
        .contains("where the alert goes by the latest 5 min");
  }

  @Test
  void aHotShardWithoutAStepIsNotCalledHealthy() {
    ReviewInput input = cluster.play(20).reviewInput(orders);
    Plan none =
        new Planner(input.whole(), Problems.of(List.of(), null), input.context())
            .none(NoRemedy.NO_ROOM);
    var review = new Review(KeyChoice.among(input.whole(), List.of()), Advice.of(none), List.of());

    assertThat(ReviewJson.of(review).path("summary").asText())
        .startsWith("No step was found")
        .contains("Add a shard");
  }
}
