package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Alerting;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Browser;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BesideTheCluster
class DemoIT {

  @TempDir Path directory;

  @Test
  void anOverviewThatIsLeftOpenFollowsTheDemoToAnOutcomeAndTheNextForecast() throws Exception {
    int port = Tools.freePort();
    try (var alerting = new Alerting(directory, port);
        var demo = new Launched(directory, "demo", "--port=" + port);
        var browser = new Browser(directory)) {
      browser.open(demo.url());

      demo.eventually(
          600, () -> assertThat(demo.json("/health").path("state").asText()).isEqualTo("watching"));

      assertThat(demo.out())
          .contains(
              "FIRING monotonic_key shop.clicks",
              "FIRING low_cardinality shop.parcels",
              "FIRING hot_key shop.orders")
          .containsSubsequence(
              "FIRING hot_shard_forecast shard2",
              "FIRING hot_shard shard2",
              "RESOLVED hot_shard shard2")
          .containsPattern("RESOLVED hot_shard shard2 after \\d+ min: fixed");
      JsonNode events = demo.json("/api/status").path("events");
      assertThat(events.path("counted")).isEqualTo(events.path("read"));
      assertThat(events.path("late").asLong()).isZero();
      browser.eventually(
          () ->
              assertThat(browser.text("#open"))
                  .contains("shard1 (writes)", "Monotonic key: shop.clicks"));
      browser.eventually(() -> assertThat(browser.text("#notices")).isEmpty());
      browser.drawn().screenshot("demo");
      assertThat(browser.follow("#past a", "Hot shard: shard2").text("#outcome"))
          .contains("Before", "Predicted", "Measured");
      assertThat(demo.out()).contains(browser.url());
      assertReachesThoseOnCall(demo, alerting);
      assertThat(demo.stop().status()).isZero();
    }
  }

  private static void assertReachesThoseOnCall(Launched demo, Alerting alerting) {
    demo.eventually(
        60,
        () -> {
          assertThat(alerting.notified())
              .contains("demo ShardwatchMonotonicKey", "demo ShardwatchLowCardinality");
          assertThat(alerting.firingInGrafana("demo"))
              .contains("ShardwatchMonotonicKey", "ShardwatchLowCardinality");
          assertThat(alerting.seriesByPanel("demo", "shop.orders"))
              .containsEntry("cluster: Monitor", 1)
              .containsEntry("cluster: Share of the hot line", 4)
              .containsEntry("collection: Shard shares", 4);
        });
  }
}
