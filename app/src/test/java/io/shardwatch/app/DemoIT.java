package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Launched;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {

  @Test
  void theDemoRaisesItsAlertsAndKeepsServingUntilStopped(@TempDir Path directory) throws Exception {
    try (var demo = new Launched(directory, "demo", "--port=0")) {
      demo.eventually(
          180,
          () ->
              assertThat(demo.out())
                  .contains(
                      "FIRING monotonic_key shop.clicks",
                      "FIRING low_cardinality shop.parcels",
                      "FIRING hot_key shop.orders",
                      "FIRING hot_shard_forecast shard2",
                      "FIRING hot_shard shard2"));
      demo.eventually(
          120, () -> assertThat(demo.json("/health").path("state").asText()).isEqualTo("watching"));
      assertThat(demo.firing()).contains("hot_shard/shard2");
      assertThat(demo.stop().status()).isZero();
    }
  }
}
