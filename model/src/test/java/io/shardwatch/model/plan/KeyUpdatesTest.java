package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.explain.Script;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A hot value of {@code k}, under a unique index that leaves only {@code n} to refine with. */
class KeyUpdatesTest extends Planning {
  private static final KeyPattern REFINED = KeyPattern.parse("{k: 1, n: 'hashed'}");

  private final ModelCollection orders =
      even("db.orders").stores(1.5, 1500, 1501).writes(200, 1500, 1501).unique("k", "n");

  @Test
  void whatWasNotLookedAtIsNotCheckedAndTheScriptWaits() {
    Plan plan = plan(orders);

    assertThat(plan.key()).isEqualTo(REFINED);
    assertThat(plan.risks()).contains(Risk.FIELD_MAY_CHANGE).doesNotContain(Risk.WRITES_MAY_FAIL);
    assertThat(Script.of(plan, KeyValues.shown())).contains("const confirmOneWay = false;");
    assertThat(List.of("Key updates", "Missing fields", "Floats under a hash"))
        .map(this::check)
        .allMatch(check -> check.matches("not_checked: .* n\\b.*"));
    assertThat(check("Arrays")).as("the stored sample shows those").isEqualTo("ok: None seen.");
  }

  @ParameterizedTest
  @CsvSource({
    "status, ok, REFINE, false",
    "name, ok, REFINE, false",
    "(other), not_checked, REFINE, true",
    "k, warning, REFINE, true",
    "n, blocks, NO_GOOD_KEY, false",
    "n.part, blocks, NO_GOOD_KEY, false"
  })
  void aKnownUpdateDecides(String field, String result, Cure cure, boolean confirm) {
    Plan plan = plan(orders.updates("{k: 1, n: 2}", "total", field));

    assertThat(plan.cure()).isEqualTo(cure);
    assertThat(plan.needsConfirmation()).isEqualTo(confirm);
    assertThat(check("Key updates")).startsWith(result);
  }

  @Test
  void aPublishedPlanGoesOnceAnUpdateOfItsFieldIsSampled() {
    assertThat(plan(orders.updates("{k: 1, n: 2}", "status")).key()).isEqualTo(REFINED);

    cluster.publish(orders.updates("{k: 1, n: 2}", "n"));

    assertThat(cluster.play(130).planOf(orders).cure()).isEqualTo(NoRemedy.NO_GOOD_KEY);
  }

  @Test
  void minutesOfTheStreamWithoutAChangeDoNotSpareTheConfirmation() {
    cluster.tracking(orders.namespace, REFINED);

    assertThat(plan(orders).risks()).contains(Risk.FIELD_MAY_CHANGE);
    assertThat(check("Key updates")).isEqualTo("ok: None seen.");
  }

  @Test
  void replacementsHideWhatTheyChange() {
    cluster.tracking(orders.namespace, REFINED);
    orders.updates("{k: 1, n: 2}", "status");
    orders.flows.add(new ModelCollection.Flow(2, 0, 4000, Operation.REPLACE));

    assertThat(plan(orders).risks()).contains(Risk.FIELD_MAY_CHANGE);
    assertThat(check("Key updates")).startsWith("not_checked");
  }

  @Test
  void aChangeInTheStreamRulesTheKeyOutAndTheReviewRemembersIt() {
    cluster.tracking(orders.namespace, REFINED);
    var updates = new ModelCollection.Flow(1, 0, 4000, Operation.UPDATE);
    orders.changedFields = List.of("n");
    orders.flows.add(updates);
    assertThat(plan(orders).cure()).isEqualTo(NoRemedy.NO_GOOD_KEY);

    orders.flows.remove(updates);
    cluster.play(480);

    assertThat(review().plan().cure()).isEqualTo(NoRemedy.NO_GOOD_KEY);
    assertThat(check("Key updates")).startsWith("blocks: n is changed by 215 writes.");
  }

  private Review review() {
    return Reviewer.review(cluster.reviewInput(orders));
  }

  private String check(String name) {
    JsonNode check =
        ReviewJson.of(review())
            .path("keys")
            .valueStream()
            .filter(key -> key.path("key").toString().equals("{\"k\":1,\"n\":\"hashed\"}"))
            .flatMap(key -> key.path("checks").valueStream())
            .filter(one -> one.path("name").asText().equals(name))
            .findFirst()
            .orElseThrow();
    return check.path("result").asText() + ": " + check.path("detail").asText();
  }
}
