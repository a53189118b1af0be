package io.shardwatch.explain;

import static io.shardwatch.model.engine.review.Changes.GB;
import static io.shardwatch.model.engine.review.Changes.MB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.engine.review.Changes;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangeJsonTest {
  private final Changes changes = new Changes();

  @Test
  void failedChecksAreBlockersAndUnknownOnesAreNot() {
    assertThat(change(changes.reshard()).path("blockers")).isEmpty();
    assertThat(change(changes.reshard()).path("checks").findValuesAsText("result"))
        .containsOnly("not_checked");

    changes.disks = Map.of("shard1", new Resources.Disk(9 * GB, 10 * GB));
    changes.oplog = new Resources.Oplog(true, 6 * 3600, 12 * 3600L);
    assertThat(change(changes.reshard()).path("blockers"))
        .map(JsonNode::asText)
        .containsExactly(
            "Disk space on shard1: 2.5 GB needed, 1.0 GB free.",
            "Oplog window: 24 h needed, at least 6 h and under 12 h.");

    Review due = changes.reshard();
    var started = Advice.of(due.plan()).with(PlanState.UNDER_WAY, null);
    assertThat(change(new Review(due.choice(), started, List.of())).path("blockers")).isEmpty();
  }

  @Test
  void withoutFiltersItSaysSoAndNamesTheKindsThatFailOnThisServer() {
    changes.version = "7.0.2";

    assertThat(change(changes.refine()).at("/application/notes").toString())
        .contains("None of the application's filters are known", "7.0.2", "findAndModify");
  }

  @Test
  void aWriteThatWouldFailIsNamedWithItsShare() {
    changes.write("{k: 1}", WriteKind.UPSERT_MANY, 1).read("{k: 1}", 3);
    JsonNode change = change(changes.refine());

    assertThat(change.at("/application/filters/0").toString())
        .contains("{\"k\":1}", "updateMany with upsert", "0.25", "fails");
    assertThat(change.path("blockers")).hasSize(1);
  }

  @Test
  void theDurationNamesItsBasisAndEachRiskIsSaidOnce() {
    changes.history =
        new Resources.History(List.of(new Resources.Copy("db.c", MB, 4000)), List.of());
    JsonNode change =
        change(
            changes.review(
                Remedy.MOVE_RANGES,
                10 * MB,
                List.of(Risk.MOVES_ADD_LOAD, Risk.PINNED),
                Changes.move(0, 10, "shard1")));

    assertThat(change.at("/work/basis").asText()).isEqualTo("past_migrations");
    assertThat(change.toString())
        .contains("21 s to 110 s", "1 past migration of this collection, which took 4 s for 1.0 MB")
        .containsOnlyOnce("pin the ranges")
        .containsOnlyOnce("removeShard fails")
        .containsOnlyOnce("pauses the collection's writes");
  }

  @Test
  void eachKindOfPlanIsAbortedInItsOwnWayAndNamesStayText() {
    changes.namespace = "db.c\"}); x(\n";
    Review move =
        changes.review(
            Remedy.MOVE_COLLECTION, GB, List.of(), new Step.MoveCollection("shard0", "shard1"));
    Review index =
        changes.review(
            Remedy.REFINE,
            0,
            List.of(),
            new Step.CreateIndex(Changes.REFINED),
            new Step.Refine(Changes.REFINED));

    assertThat(change(changes.reshard()).at("/abort/0/command").asText())
        .isEqualTo("db.adminCommand({abortReshardCollection: \"db.c\\\"}); x(\\u000a\"})");
    assertThat(change(move).at("/abort/0/command").asText()).contains("abortMoveCollection");
    assertThat(change(index).at("/abort/1/command").asText())
        .endsWith("{dropIndexes: \"c\\\"}); x(\\u000a\", index: \"shardwatch_k_1__id_hashed\"})");
  }

  private static JsonNode change(Review review) {
    return ReviewJson.of(review).path("change");
  }
}
