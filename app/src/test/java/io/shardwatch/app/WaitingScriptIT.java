package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.Program;
import io.shardwatch.connectors.stored.ActivityReader;
import io.shardwatch.explain.Script;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.plan.Step;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the scripts wait for, and what they say meanwhile. */
@Tag("full")
class WaitingScriptIT extends ScriptPasting {
  @Test
  void waitsForAnIndexBuildAndForABusyShard() throws Exception {
    ScriptTarget rival = onShard0("rival");
    ScriptTarget target = onShard0("patient").insert(30, k -> new Document("k", k));
    var key = KeyPattern.parse("{k: 1, n: 1}");
    String script =
        target.script(
            new Step.CreateIndex(key),
            new Step.Refine(key),
            new Step.MoveRange(range(10, 20), "shard0", "shard1"));
    cluster.hold("shard0", MID_INDEX_BUILD, true);
    cluster.hold("shard0", MID_MIGRATION, true);
    var build =
        CompletableFuture.runAsync(
            () -> target.runHere("createIndexes", "indexes: [{key: {k: 1, n: 1}, name: 'own'}]"),
            task -> new Thread(task).start());
    var migration =
        CompletableFuture.runAsync(
            () -> rival.run("moveRange", "min: {k: 0}, toShard: 'shard2'"),
            task -> new Thread(task).start());
    List<Activity> seen = new ArrayList<>();
    try (Program shell = Mongosh.startPaste(uri("root"), loading(script), home);
        var client = MongoClients.create(cluster.uri());
        var reader = new ActivityReader(client, Scope.ALL)) {
      awaitOutput(shell, "Checking the index own");
      awaitOutput(shell, "After 10 s: the index");
      assertThat(shell.output()).doesNotContain("clusterMonitor");
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                reader.take().forEach(entry -> seen.add(((CatalogEntry.Logged) entry).activity()));
                assertThat(seen)
                    .filteredOn(one -> one.phase() == Activity.Phase.RUNNING)
                    .extracting(
                        Activity::namespace, Activity::kind, Activity::target, Activity::min)
                    .contains(
                        tuple(target.namespace(), Activity.Kind.INDEX_BUILD, "own", null),
                        tuple(rival.namespace(), Activity.Kind.MIGRATION, "shard2", bound(0)));
              });
      cluster.hold("shard0", MID_INDEX_BUILD, false);
      awaitOutput(shell, "Waiting for a busy shard. MongoDB says: ConflictingOperationInProgress");
      cluster.hold("shard0", MID_MIGRATION, false);
      awaitOutput(shell, "Done: ");
    } finally {
      cluster.hold("shard0", MID_INDEX_BUILD, false);
      cluster.hold("shard0", MID_MIGRATION, false);
    }

    CompletableFuture.allOf(build, migration).join();
    assertThat(target.indexNames()).containsExactlyInAnyOrder("_id_", "k_1", "own");
    assertThat(shardOf(target, range(10, 20))).isEqualTo("shard1");
  }

  /** On a clock that each sleep moves on by a minute, against a shard that never gives way. */
  @Test
  void outwaitsAnHourOfOrphansButNotOfABusyShard() throws Exception {
    String script =
        onShard0("waiting")
            .script(new Step.Split(range(0, 1)))
            .replace("Date.now()", "(slept * 60000)");
    String failing =
        """
        let slept = 0;
        const sleep = () => slept++;
        patiently(() => { if (slept <= 65) throw new Error("%s"); });
        run(main);
        """;

    assertThat(
            tryAs(
                DATABASE,
                script.replace("\nrun(main);\n", '\n' + failing.formatted("LockBusy"))
                    + script.replace(
                        "\nrun(main);\n", '\n' + failing.formatted("orphans cleanup"))))
        .containsSubsequence("Gave up after 30 minutes", "60 from MongoDB 8.2", "Done: ")
        .containsOnlyOnce("Gave up");
  }

  @Test
  void movesKeepToTheBalancersWindowAndThrottles() throws Exception {
    ScriptTarget target = onShard0("nightly").insert(30, k -> new Document("k", k));
    String script = target.script(new Step.MoveRange(range(0, 10), "shard0", "shard1"));
    var hours = DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);
    IntFunction<Bson> windowIn =
        ahead ->
            Updates.set(
                "activeWindow",
                new Document("start", hours.format(Instant.now().plus(Duration.ofHours(ahead))))
                    .append("stop", hours.format(Instant.now().plus(Duration.ofHours(ahead + 2)))));
    Consumer<Bson> set =
        update -> target.config("settings").updateOne(Filters.eq("balancer"), update);
    set.accept(
        Updates.combine(
            windowIn.apply(3),
            Updates.set("_waitForDelete", true),
            Updates.set("_secondaryThrottle", new Document("w", "majority"))));

    try (Program shell =
        Mongosh.startPaste(uri(DATABASE), loading(Script.asDryRun(script) + script), home)) {
      awaitOutput(shell, "Waiting for the balancer's window");
      assertThat(target.migrations()).isEmpty();
      set.accept(windowIn.apply(-1));
      awaitOutput(shell, "Done: ");
      assertThat(shell.output())
          .contains("secondaryThrottle: true", "w: 'majority'", "waitForDelete: true");
    } finally {
      set.accept(
          Updates.combine(
              Stream.of("activeWindow", "_waitForDelete", "_secondaryThrottle")
                  .map(Updates::unset)
                  .toList()));
    }
    assertThat(shardOf(target, range(0, 10))).isEqualTo("shard1");
  }
}
