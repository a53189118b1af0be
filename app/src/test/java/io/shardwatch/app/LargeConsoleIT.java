package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Browser;
import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.fold.WriteCounts;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The overview of 50 shards and 1,000 collections. */
@BesideTheCluster
class LargeConsoleIT {

  private static final int SHARDS = 50;
  private static final int COLLECTIONS = 1000;
  private static final long START = Instant.parse("2027-01-15T08:00:00Z").getEpochSecond();

  @TempDir Path directory;

  @Test
  void troubleComesFirstAndCollectionsAreSortedAndSearched() throws IOException {
    var simulation =
        new Simulation(
            Scenario.parse(
                "{shards: %d, duration: 1m, collections: [{name: a.b, writes: []}]}"
                    .formatted(SHARDS)),
            START,
            1);
    try (var browser = new Browser(directory)) {
      try (var monitor = new StagedMonitor(simulation.catalog(), Scope.ALL, "t0ken")) {
        for (long slice = START; slice < START + 300; slice += Slices.SECONDS) {
          monitor.judge(writesAt(slice), slice + Slices.SECONDS);
        }
        monitor.showLatest();
        browser.open(monitor.url().replace("//", "//anyone:t0ken@"));

        assertThat(browser.texts("#large-tiles .tile strong, #large-tiles .badge"))
            .containsExactly("shard37", "Hot");
        assertThat(browser.texts("#small-tiles strong"))
            .hasSize(SHARDS - 1)
            .startsWith("shard0", "shard1", "shard2");
        assertThat(names(browser)).hasSize(25).startsWith("tenant137.orders", "tenant999.orders");
        assertThat(browser.text("#matches")).startsWith("1 to 25 of 1,000.");
        browser.screenshot("fifty-shards");

        browser
            .follow("#sort-name", "")
            .eventually(
                () ->
                    assertThat(names(browser))
                        .startsWith("tenant0.orders", "tenant1.orders", "tenant2.orders"));
        browser
            .follow("#sort-name", "")
            .eventually(() -> assertThat(names(browser)).startsWith("tenant999.orders"));
        browser.run("document.getElementById('next').focus()");
        browser
            .follow("#next", "")
            .eventually(() -> assertThat(names(browser)).startsWith("tenant974.orders"));
        browser.find("#search").sendKeys("77. ORD", Keys.ENTER);
        browser.eventually(
            () ->
                assertThat(names(browser))
                    .hasSize(10)
                    .startsWith("tenant977.orders")
                    .endsWith("tenant77.orders"));
        assertThat(browser.errors()).isEmpty();
      }

      browser
          .refresh()
          .eventually(
              () ->
                  assertThat(browser.text("#unreachable"))
                      .matches(
                          "This page has had no news from the monitor since .* UTC. It does not"
                              + " answer."));
      assertThat(browser.title()).startsWith("(stale) Overview");
    }
  }

  private static List<String> names(Browser browser) {
    return browser.texts(".collections tbody th");
  }

  /** Each collection is on one shard, and the later ones are busier. One is hot. */
  private static List<Summary.Writes> writesAt(long slice) {
    return IntStream.range(0, COLLECTIONS)
        .mapToObj(
            i -> {
              long writes = i == 137 ? 40_000 : 10 + i;
              return new Summary.Writes(
                  slice,
                  "tenant" + i + ".orders",
                  new ShardCounts(
                      Map.of(
                          Scenario.shardName(i % SHARDS),
                          WriteCounts.of(Operation.INSERT, writes, 200 * writes)),
                      0),
                  ClusterTime.of(slice, 0),
                  null);
            })
        .toList();
  }
}
