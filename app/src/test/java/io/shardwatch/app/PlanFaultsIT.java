package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.explain.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans that are run while MongoDB's fail points break them, and the application goes on. */
@Tag("full")
class PlanFaultsIT {
  private static final String ORDERS = "faults.orders";
  private static final String EVENTS = "faults.events";
  private static final String AT_COMMIT = "failMigrationCommit";
  private static final String WHILE_CLONING = "reshardingPauseRecipientDuringCloning";
  private static final byte[] PADDING = new byte[4000];

  @TempDir Path directory;
  private RealCluster cluster;
  private ScriptTarget orders;
  private ScriptTarget events;
  private Launched watch;
  private int turn;

  @BeforeEach
  void store() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'faults', primaryShard: 'shard0'}");
    cluster.shardInThousands(ORDERS, "k");
    orders =
        new ScriptTarget(cluster, ORDERS)
            .run("configureCollectionBalancing", "chunkSize: 1")
            .insert(3000, k -> new Document("k", k).append("padding", PADDING));
    events =
        new ScriptTarget(cluster, EVENTS)
            .run("shardCollection", "key: {_id: 1}")
            .insert(300, i -> new Document("padding", PADDING));
    cluster.admin("{balancerStart: 1}");
  }

  @AfterEach
  void cleanUp() {
    cluster.hold("shard1", AT_COMMIT, false);
    cluster.hold("shard1", ScriptPasting.MID_MIGRATION, false);
    RealCluster.SHARDS.forEach(shard -> cluster.hold(shard, WHILE_CLONING, false));
    cluster.admin("{balancerStop: 1}");
    cluster.client().getDatabase("faults").drop();
  }

  @Test
  void theScriptAndTheMonitorSayWhatHappenedAndAnotherRunFinishesTheJob() throws Exception {
    try (var monitor =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--port=0",
                "--include=faults",
                "--min-shard-rate=2",
                "--min-key-writes=100",
                "--shard-window=20s",
                "--key-window=90s",
                "--fire-after=30s",
                "--resolve-after=10s");
        var load = new Load(this::oneSecond)) {
      watch = monitor;
      watch.eventually(
          240,
          () -> assertThat(watch.firing()).contains("hot_shard/shard1", "monotonic_key/" + EVENTS));
      watch.eventually(
          60,
          () ->
              assertThat(planOf(EVENTS).path("waitsFor"))
                  .as(planOf(EVENTS) + " " + planOf(ORDERS))
                  .map(JsonNode::asText)
                  .containsExactly(ORDERS));
      assertThat(planOf(ORDERS).path("holdsUp")).map(JsonNode::asText).containsExactly(EVENTS);
      long planned = planOf(ORDERS).path("bytesMoved").asLong();
      int setUp = orders.migrations().size();
      String moves = script(ORDERS);
      rehearse(moves, "Would run { moveRange");

      failAtTheCommit(moves);
      electAndKill(moves);
      finish(moves);

      awaitOutcome("hot_shard/shard1", "fixed");
      awaitOutcome("plan_stalled/" + ORDERS, "resumed");
      long moved =
          orders.migrations().stream()
              .skip(setUp)
              .mapToLong(move -> move.getDocument("counts").getNumber("clonedBytes").longValue())
              .sum();
      System.out.printf("Planned %d bytes, and moved %d%n", planned, moved);
      assertThat(moved).isBetween(planned / 2, 3 * planned / 2);
      assertThat(incidentPage("hot_shard/shard1"))
          .contains("The plan stalled.", "of faults.orders moved", "MongoDB logged");

      rehearse(
          Cli.run("plan", EVENTS, "--mongodb-uri=" + cluster.uri(), "--duration=5s").out(),
          "Would run { reshardCollection");
      abortAReshard();
      finish(script(EVENTS));
      awaitOutcome("monotonic_key/" + EVENTS, "fixed", "key_changed");
      assertThat(events.migrations()).as("a second copy of any range").isEmpty();
      assertThat(incidentPage("monotonic_key/" + EVENTS))
          .contains("was aborted.", "The plan was given up.");
    }
  }

  private void failAtTheCommit(String script) throws Exception {
    cluster.hold("shard1", AT_COMMIT, true);
    try (Program shell = start(script)) {
      assertThat(shell.exitStatus()).as(shell.output()).isOne();
      System.out.println(shell.output());
      assertThat(shell.output())
          .containsSubsequence(
              "is tried again. MongoDB says:",
              "cloned and failed three times",
              "This is safe to leave",
              "Next:");
    }
    cluster.hold("shard1", AT_COMMIT, false);
    watch.eventually(90, () -> assertThat(watch.firing()).contains("plan_stalled/" + ORDERS));
    JsonNode plan = planOf(ORDERS);
    System.out.println(plan.path("execution"));

    assertThat(plan.path("progress").asText()).isEqualTo("stalled");
    assertThat(plan.at("/execution/failures").asInt()).isEqualTo(3);
    assertThat(plan.at("/execution/bytesDone").asLong()).isZero();
    if (RealCluster.VERSION.startsWith("8.3")) {
      assertThat(plan.at("/execution/lastError").asText()).contains("due to failpoint");
    }
  }

  /** The donor is its set's only member, and so wins its own election. */
  private void electAndKill(String script) throws Exception {
    cluster.hold("shard1", ScriptPasting.MID_MIGRATION, true);
    try (Program shell = start(script)) {
      watch.eventually(
          90,
          () ->
              assertThat(watch.get("/metrics"))
                  .containsPattern("shardwatch_activity.*kind=\"migration\""));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  cluster
                          .adminOn(
                              "shard1",
                              "{currentOp: 1, 'command._shardsvrMoveRange': {$exists: true}}")
                          .getArray("inprog")
                          .size()
                      > 0);
      cluster.adminOn("shard1", "{replSetStepDown: 2, secondaryCatchUpPeriodSecs: 0, force: true}");
      cluster.hold("shard1", ScriptPasting.MID_MIGRATION, false);
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(() -> assertThat(shell.output()).contains("Moved a piece"));
      System.out.println(shell.output());
      assertThat(shell.output()).doesNotContain("Stopped", "Done");
    }
  }

  private void abortAReshard() throws Exception {
    String script = script(EVENTS);
    rehearse(script, "Would run { reshardCollection");
    RealCluster.SHARDS.forEach(shard -> cluster.hold(shard, WHILE_CLONING, true));
    try (Program shell = start(script)) {
      watch.eventually(
          90, () -> assertThat(planOf(EVENTS).path("progress").asText()).isEqualTo("under_way"));
      assertThat(watch.get("/")).contains("A reshard of faults.events is running");
      ScriptPasting.awaitOutput(shell, "copied, and");
      var abort =
          CompletableFuture.runAsync(
              () -> events.run("abortReshardCollection", ""), task -> new Thread(task).start());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  events
                          .config("reshardingOperations")
                          .countDocuments(Filters.eq("state", "cloning"))
                      == 0);
      RealCluster.SHARDS.forEach(shard -> cluster.hold(shard, WHILE_CLONING, false));
      assertThat(abort).succeedsWithin(Duration.ofMinutes(5));
      assertThat(shell.exitStatus()).as(shell.output()).isOne();
      System.out.println(shell.output());
      assertThat(shell.output())
          .containsSubsequence("The copy was aborted", "safe to leave", "still has its old key");
    }
    watch.eventually(90, () -> assertThat(watch.firing()).contains("plan_stalled/" + EVENTS));
    assertThat(Cli.run("plan", EVENTS, "--abandon", "--monitor=" + watch.url()).err())
        .contains("Gave up plan");
    awaitOutcome("plan_stalled/" + EVENTS, "abandoned");
    watch.eventually(
        60, () -> assertThat(planOf(EVENTS).path("progress").asText()).isEqualTo("not_started"));
  }

  private void rehearse(String script, String command) throws Exception {
    List<Object> before = List.of(orders.state(), events.state());
    try (Program shell = start(Script.asDryRun(script))) {
      assertThat(shell.exitStatus()).as(shell.output()).isZero();
      System.out.println(shell.output());
      assertThat(shell.output()).contains(command);
    }
    assertThat(List.<Object>of(orders.state(), events.state())).isEqualTo(before);
  }

  private void finish(String script) throws Exception {
    try (Program shell = start(script)) {
      assertThat(shell.exitStatus()).as(shell.output()).isZero();
      System.out.println(shell.output());
    }
  }

  private Program start(String script) throws IOException {
    return Mongosh.startFile(
        cluster.uriOf("mongos", "root", RealCluster.PASSWORD), script, directory);
  }

  private String script(String namespace) {
    Cli printed = Cli.run("plan", namespace, "--monitor=" + watch.url());
    assertThat(printed.out()).as(printed.err()).contains("run(main)");
    return printed.out();
  }

  private JsonNode planOf(String namespace) throws Exception {
    return watch
        .json("/api/alerts")
        .valueStream()
        .filter(alert -> alert.path("namespace").asText().equals(namespace))
        .findFirst()
        .orElseThrow()
        .path("plan");
  }

  private void awaitOutcome(String alert, String... reasons) {
    watch.eventually(
        180, () -> assertThat(changesOf(alert).findValuesAsText("reason")).containsAnyOf(reasons));
  }

  private String incidentPage(String alert) throws Exception {
    return watch.get("/incident?id=" + changesOf(alert).path(0).path("incident").asText());
  }

  private JsonNode changesOf(String alert) throws Exception {
    return Cli.JSON
        .createArrayNode()
        .addAll(
            watch
                .json("/api/alerts/history")
                .valueStream()
                .filter(change -> change.path("id").asText().endsWith(alert))
                .toList());
  }

  /**
   * Updates on all of shard1's range and a few on the others, and a few inserts under a rising key.
   */
  private void oneSecond() {
    cluster
        .collection(ORDERS)
        .bulkWrite(
            IntStream.range(0, 66)
                .mapToObj(
                    i ->
                        Filters.eq(
                            "k", (i < 36 ? 1000 : i % 3 * 1000) + (int) (617L * ++turn % 1000)))
                .map(filter -> new UpdateOneModel<Document>(filter, Updates.inc("n", 1)))
                .toList(),
            new BulkWriteOptions().ordered(false));
    events.insert(4, i -> new Document());
  }
}
