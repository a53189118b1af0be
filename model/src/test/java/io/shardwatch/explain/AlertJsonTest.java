package io.shardwatch.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.testing.Fixtures;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlertJsonTest {
  /** Every value of {@code k} in these plans has this many digits, and no other number does. */
  private static final Pattern KEY_VALUE = Pattern.compile("(?<![\\w.])31\\d{5}(?![\\w.])");

  @ParameterizedTest
  @ValueSource(strings = {"move", "refine", "reshard", "split"})
  void noKeyValueIsInAnyFieldOfTheHiddenForm(String cure) {
    var cluster = new ModelCluster(1, "eu", "eu", "", "");
    ModelCollection orders =
        cluster.sharded("db.orders", cure.equals("reshard") ? "{k: 1, at: 1}" : "{k: 1}");
    orders.placement =
        Placement.allOn("shard0")
            .with(
                new PlacedRange(
                    new KeyRange(ModelCollection.at(3_150_000), KeyRange.ALL.max()), "shard1"));
    orders
        .stores(40, 3_100_000, 3_199_999)
        .writes(20, 3_100_000, 3_199_999)
        .zone("eu", 3_100_000, 3_199_999);
    switch (cure) {
      case "move" -> orders.writes(200, 3_110_000, 3_130_000);
      case "split" ->
          orders.flagged.add(
              new KeyRange(ModelCollection.at(3_150_000), ModelCollection.at(3_160_000)));
      default -> orders.writes(200, 3_141_592, 3_141_593);
    }

    assertThat(cluster.play(215).firing())
        .isNotEmpty()
        .allSatisfy(
            alert -> {
              ObjectNode shown = AlertJson.of(alert, "c");
              assertThat(shown.at("/plan/cure").asText()).startsWith(cure);
              assertThat(shown.at("/plan/steps").toString()).containsPattern(KEY_VALUE);
              assertThat(shown.path("commands").asText()).containsPattern(KEY_VALUE);
              assertThat(shown.path("remedy").asText()).doesNotContain("\n");
              ObjectNode hidden = AlertJson.of(alert, "c", KeyValues.hidden());
              assertThat(hidden.toString())
                  .contains(KeyValues.HIDDEN)
                  .doesNotContainPattern(KEY_VALUE)
                  .doesNotContain("Long(\\\"");
              assertThat(hidden.at("/plan/id")).isEqualTo(shown.at("/plan/id"));
              assertThat(hidden.at("/plan/steps").findValues("min"))
                  .isNotEmpty()
                  .allMatch(JsonNode::isTextual);
            });
  }

  @ParameterizedTest
  @EnumSource(Remedy.class)
  @EnumSource(NoRemedy.class)
  void everyCureAndRiskHasWords(Cure cure) {
    List<Step> steps =
        List.of(
            new Step.Refine(Fixtures.KEY.withId()),
            new Step.Split(KeyRange.ALL),
            new Step.Zone(new ZoneRange("z", KeyRange.ALL), List.of("a")),
            new Step.MoveCollection("a", "b"));
    var plan =
        new Plan(
            "db.c",
            new Plan.Start(null, Fixtures.KEY, ""),
            cure,
            steps,
            new Effect(0, Map.of(), Map.of("a", List.of("db.d")), Map.of(), null, 0),
            List.of(Risk.values()),
            Metric.WRITES);
    var text = new PlanText(Advice.of(plan));

    assertThat(text.sentences())
        .hasSizeGreaterThan(Risk.values().length)
        .doesNotHaveDuplicates()
        .allMatch(sentence -> sentence.endsWith("."));
    assertThat(text.undo()).endsWith(".").doesNotContain("null");
  }
}
