package io.shardwatch.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.util.List;
import java.util.Map;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.junit.jupiter.api.Test;

class ScriptTest {
  private static final String CONFIRM = "const confirmOneWay = false;";
  private static final String UNDO = "const undo = false;";
  private static final KeyPattern KEY = KeyPattern.parse("{k: 1, n: 1}");
  private static final KeyRange RANGE = new KeyRange(value("secret-a"), value("secret-b"));
  private static final Step MOVE = new Step.MoveRange(RANGE, "a", "b");
  private static final Step REFINE = new Step.Refine(KEY);

  @Test
  void aPlanWithoutStepsHasNoScript() {
    assertThat(script()).isEmpty();
  }

  @Test
  void everyBoundCanBeHidden() {
    Plan plan = withEveryStep("shop.orders", "a", KEY);
    var shown = KeyValues.shown();

    assertThat(Script.of(plan, KeyValues.hidden())).noneMatch(line -> line.contains("secret"));
    assertThat(Script.of(plan, shown)).anyMatch(line -> line.contains("secret"));
    assertThat(shown.listed())
        .containsExactlyInAnyOrder(
            "{k: \"secret-a\", n: MinKey()}",
            "{k: \"secret-b\", n: MinKey()}",
            "{k: \"secret-c\", n: MinKey()}");
  }

  @Test
  void namesAppearOnlyInsideQuotes() {
    String name = "evil\"\\\n```\u2028`${quit()}`";
    Plan plan = withEveryStep("shop." + name, name, new KeyPattern(List.of(name), -1));
    String escaped = "evil\\\"\\\\\\u000a```\\u2028`${quit()}`\"";

    List<String> lines = Script.of(plan, KeyValues.shown());

    assertThat(lines).contains("const ns = \"shop." + escaped + ';');
    assertThat(String.join("\n", lines).replace(escaped, "")).doesNotContain("evil", "```");
  }

  @Test
  void noLineMeansSomethingElseAtThePrompt() {
    assertThat(Script.of(withEveryStep("shop.orders", "a", KEY), KeyValues.shown()))
        .noneMatch(line -> line.strip().startsWith(".") || line.contains("\t"));
  }

  @Test
  void onlyARiskyNewKeyAsksForConfirmation() {
    Plan risky = plan("shop.orders", List.of(Risk.WRITES_MAY_FAIL), 1, REFINE);

    assertThat(Script.of(risky, KeyValues.shown()).subList(0, 8)).containsOnlyOnce(CONFIRM);
    assertThat(script(REFINE, MOVE)).noneMatch(line -> line.contains("confirmOneWay"));
  }

  @Test
  void onlyMovedDataCanBeTakenBack() {
    assertThat(script(REFINE, MOVE)).containsOnlyOnce(UNDO);
    assertThat(script(new Step.Pin(RANGE, "a"))).containsOnlyOnce(UNDO);
    assertThat(script(new Step.MoveCollection("a", "b"))).containsOnlyOnce(UNDO);
    assertThat(script(REFINE)).doesNotContain(UNDO);
    assertThat(script(new Step.Reshard(KEY, List.of(), List.of()), MOVE)).doesNotContain(UNDO);
  }

  @Test
  void holdsOnlyTheFunctionsOfItsSteps() {
    assertThat(String.join("\n", script(REFINE)))
        .contains("function refine")
        .doesNotContain("moveRange", "createIndexes", "updateZoneKeyRange");
  }

  @Test
  void staysTheSameWhenTheLoadChanges() {
    assertThat(Script.of(plan("shop.orders", List.of(), 999, MOVE), KeyValues.shown()))
        .isEqualTo(script(MOVE));
  }

  @Test
  void writesValuesThatJavaScriptWouldOtherwiseChange() {
    assertThat(ShellSyntax.of(BsonDocument.parse("{a: {b: 1, '1': 2}, '01': {'2': 3}}")))
        .isEqualTo("{a: new Map([[\"b\", 1], [\"1\", 2]]), \"01\": {\"2\": 3}}");
    assertThat(ShellSyntax.of(new BsonDateTime(253_402_300_800_000L)))
        .isEqualTo("new Date(253402300800000)");
  }

  private static List<String> script(Step... steps) {
    return Script.of(plan("shop.orders", List.of(), 1, steps), KeyValues.shown());
  }

  private static Plan withEveryStep(String namespace, String name, KeyPattern key) {
    return plan(
        namespace,
        List.of(),
        1,
        new Step.CreateIndex(key),
        new Step.Refine(key),
        new Step.ShardCollection(key),
        new Step.Reshard(
            key, List.of(new ZoneRange(name, RANGE)), List.of(new PlacedRange(RANGE, name))),
        new Step.Split(RANGE),
        new Step.MoveRange(RANGE, name, name),
        new Step.Trade(RANGE, value("secret-c"), name, name),
        new Step.Pin(RANGE, name),
        new Step.MoveCollection(name, name));
  }

  private static Plan plan(String namespace, List<Risk> risks, double rate, Step... steps) {
    Map<String, Double> rates = Map.of("a", rate);
    return new Plan(
        namespace,
        new Plan.Start(null, KeyPattern.parse("{k: 1}"), "8.0.23"),
        Remedy.MOVE_RANGES,
        List.of(steps),
        new Effect(
            0,
            Map.of(Metric.WRITES, new Effect.Prediction(rates, rates, rates, rates)),
            Map.of(),
            Map.of(namespace, 1.0),
            (long) rate,
            0),
        risks,
        Metric.WRITES);
  }

  private static KeyValue value(String text) {
    return KeyValue.of(new BsonString(text));
  }
}
