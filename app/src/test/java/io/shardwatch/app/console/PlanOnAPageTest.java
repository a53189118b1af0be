package io.shardwatch.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A script is on offer only with what speaks against it, and only while it applies. */
class PlanOnAPageTest {

  private static final long START = 6000;
  private static final long GIB = 1L << 30;

  private final Simulation simulation =
      new Simulation(
          Scenario.parse(
              "{shards: 2, duration: 20m, collections: [{name: a.b, key: '{_id: 1}', writes:"
                  + " [{rate: {5m: 10, 301s: 0}}]}]}"),
          START,
          1);
  private final StagedMonitor monitor = new StagedMonitor(simulation.catalog(), Scope.ALL, null);

  @AfterEach
  void stop() {
    monitor.close();
  }

  @Test
  void aFullDiskStandsAboveTheScriptAndAPlanThatWasNeverStartedIsWithdrawn() throws Exception {
    var full = new Resources.Disk(99 * GIB, 100 * GIB);
    simulation
        .catalog()
        .apply(new Resources(Map.of("shard0", full, "shard1", full), null, null, START).entry());
    var sizes =
        new CollectionDetails.Sizes(20 * GIB, GIB, Map.of("shard0", 10 * GIB, "shard1", 10 * GIB));
    simulation
        .catalog()
        .apply(
            new CatalogEntry.Details(
                "a.b",
                new CollectionDetails(List.of(), sizes, null, false),
                ClusterTime.BEGINNING));

    play(0, 300);
    Map<String, String> urls = new HashMap<>();
    Cli.parse(Http.get(monitor.url() + "/api/alerts"))
        .forEach(
            alert ->
                urls.putIfAbsent(alert.path("namespace").asText(), alert.path("url").asText()));
    String url = urls.get("a.b");
    assertThat(Http.get(urls.get(""))).contains("The cluster is filling", "Add shards");
    // The page does not wait for the review that checks the disks.
    assertThat(Http.get(url)).containsPattern("Do not run this yet|Wait before you run this");
    for (String page : List.of(url, monitor.url() + "/collection?ns=a.b")) {
      await()
          .untilAsserted(
              () ->
                  assertThat(Http.get(page))
                      .containsSubsequence(
                          "Do not run this yet.",
                          "needed",
                          "Reshard a.b",
                          "Paste all of this into mongosh"));
    }

    play(300, 1200);
    assertThat(Http.get(url))
        .contains("Load fell", "Reshard a.b")
        .doesNotContain("Paste all of this");
  }

  @Test
  void thePlanIsAFileOnTheCommandLineAndOnItsPageUntilItIsGivenUp() throws Exception {
    String at = "--monitor=" + monitor.url();
    play(0, 60);
    String early = Cli.run("plan", "a.b", "--abandon", at).refusal(1);
    play(60, 200);
    String script = Cli.run("plan", "a.b", at).out();
    String page = monitor.url() + "/collection?ns=a.b";
    String ready = Http.get(page);
    String file = Http.get(monitor.url() + "/api/plan?ns=a.b");
    String rehearsal = Cli.run("plan", "a.b", "--dry-run", at).out();
    simulation
        .catalog()
        .apply(
            new CatalogEntry.Logged(
                new Activity(
                    "a.b",
                    Activity.Kind.RESHARD,
                    Activity.Phase.RUNNING,
                    1000 * (START + 200),
                    "",
                    null,
                    2048,
                    "")));
    play(200, 250);
    String running = Http.get(page);
    int fromAnotherSite =
        Http.send(
                "POST", monitor.url() + "/api/plan/abandon?ns=a.b", "Sec-Fetch-Site", "cross-site")
            .statusCode();
    Cli abandoned = Cli.run("plan", "a.b", "--abandon", at);
    play(250, 260);

    assertThat(early).contains("no such plan");
    assertThat(script)
        .startsWith("// Reshard a.b")
        .contains("const dryRun = false;")
        .isEqualTo(file);
    assertThat(rehearsal).isEqualTo(script.replace("dryRun = false", "dryRun = true"));
    assertThat(ready).contains("api/plan?ns=a.b").doesNotContain("Give this plan up");
    assertThat(running)
        .contains("A reshard of a.b is running, with 2.0 KB copied.", "Give this plan up")
        .doesNotContain("Download the script");
    assertThat(Http.get(monitor.url() + "/metrics"))
        .containsPattern("shardwatch_activity.*kind=\"reshard\".*state=\"running\"");
    assertThat(fromAnotherSite).isEqualTo(403);
    assertThat(abandoned.err()).contains("Gave up plan");
    assertThat(Http.get(page))
        .contains("Given up")
        .doesNotContain("Download the script", "Give this plan up");
    assertThat(Cli.run("plan", "a.c", at).refusal(1)).contains("no collection is known");
  }

  private void play(long from, long until) {
    LongStream.range(START + from, START + until)
        .forEach(second -> monitor.play(simulation.writesAt(second), second + 1));
    monitor.showLatest();
  }
}
