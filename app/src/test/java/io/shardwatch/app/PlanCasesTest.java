package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.files.EventFile;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.model.mongo.event.FeedRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small recordings on which plans are easy to get wrong. */
class PlanCasesTest {
  private static final Path CASES = Cli.ROOT.resolve("testdata/plans");

  @ParameterizedTest
  @CsvSource({
    "events.jsonl.gz,routing.jsonl",
    "events-20x.jsonl.gz,zoned.jsonl",
    "events-20x.jsonl.gz,routing.jsonl"
  })
  void twoHotShardsFireAndShareOnePlanWhosePredictionHolds(String events, String routing)
      throws IOException {
    JsonNode firing = replay("two-hot", events, routing).path("firing");

    assertThat(firing.findValuesAsText("shard")).containsExactly("shard0", "shard1");
    JsonNode plan = firing.at("/0/plan");
    assertThat(firing.at("/1/plan")).isEqualTo(plan);
    assertThat(plan.path("bytesMoved").isNull()).isTrue();
    Map<String, Long> real = new TreeMap<>();
    EventFile.read(
        CASES.resolve("two-hot").resolve(events),
        (line, record) -> {
          int k = ((FeedRecord.Write) record).documentKey().getInt32("k").getValue();
          String shard =
              plan.path("steps")
                  .valueStream()
                  .filter(step -> step.at("/min/k").asInt() <= k && k < step.at("/max/k").asInt())
                  .map(step -> step.path("toShard").asText())
                  .findFirst()
                  .orElse("shard" + k / 1000);
          real.merge(shard, 1L, Long::sum);
        });
    double writes = real.values().stream().mapToLong(Long::longValue).sum();
    double predicted = plan.path("predicted").valueStream().mapToDouble(JsonNode::asDouble).sum();
    assertThat(real)
        .hasSize(4)
        .allSatisfy(
            (shard, count) ->
                assertThat(count / writes)
                    .isLessThan(1.25 / 4)
                    .isCloseTo(
                        plan.path("predicted").path(shard).asDouble() / predicted, within(0.03)));
  }

  @Test
  void newShardsAreLeftToTheBalancer() {
    assertThat(replay("new-shards", "events.jsonl.gz", "routing.jsonl").path("firing"))
        .hasSize(2)
        .allSatisfy(
            alert -> {
              assertThat(alert.at("/plan/cure").asText()).isEqualTo("wait_for_balancer");
              assertThat(alert.path("commands").asText()).isEmpty();
            });
    assertThat(review("new-shards", "app.docs").path("verdict").asText())
        .isEqualTo("wait_for_balancer");
  }

  @Test
  void aFlaggedChunkOfUniqueValuesIsNamedAndSplitByAlertAndReviewAlike() {
    JsonNode alert = replay("jumbo-flag", "events.jsonl.gz", "routing.jsonl").at("/firing/0");
    JsonNode review = review("jumbo-flag", "app.points");

    assertThat(alert.path("summary").asText()).endsWith("from {k: 100000000} to {k: 200000000}.");
    assertThat(alert.at("/plan/steps").findValuesAsText("kind")).containsExactly("split");
    assertThat(review.path("verdict").asText()).isEqualTo("split");
    assertThat(review.path("plan")).isEqualTo(alert.path("plan"));
  }

  @Test
  void aSuffixIsOneThatTheKnownWritesCarry() {
    JsonNode review =
        review("upserts", "app.items", "--queries", CASES.resolve("upserts/queries.jsonl"));

    assertThat(review.path("recommended")).hasToString("{\"tenant\":1,\"name\":\"hashed\"}");
    assertThat(review.path("reasons").toString())
        .contains(
            "90% of the known filters are writes without _id, which this key would break or"
                + " scatter");
  }

  @Test
  void withoutKnownWritesTheScriptWaitsForAPersonAndSaysWhatWouldFail() {
    JsonNode review = review("upserts", "app.items");

    assertThat(review.at("/migration/commands").asText().lines())
        .contains("const confirmOneWay = false;");
    assertThat(review.at("/plan/risks/0").asText())
        .contains("one-way", "On MongoDB 6.0.15, every upsert and findAndModify");
  }

  private static JsonNode replay(String name, String events, String routing) {
    Path folder = CASES.resolve(name);
    return Cli.run(
            "replay", folder.resolve(events), "--routing", folder.resolve(routing), "--format=json")
        .json();
  }

  private static JsonNode review(String name, String namespace, Object... more) {
    Path folder = CASES.resolve(name);
    return Cli.run(
            Stream.concat(
                    Stream.of(
                        "review",
                        namespace,
                        "--events",
                        folder.resolve("events.jsonl.gz"),
                        "--routing",
                        folder.resolve("routing.jsonl"),
                        "--format=json"),
                    Stream.of(more))
                .toArray())
        .json();
  }
}
