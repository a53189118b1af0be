package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.ComposeContainer;

/** The compose stack itself. It needs Docker, and the stack's ports to be free. */
class ComposeIT {

  @Test
  void theLoadHeatsAShardAndGrafanaFires() {
    Assumptions.assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "no Docker engine");
    try (var stack =
        new ComposeContainer(Cli.ROOT.resolve("docker-compose.yml").toFile())
            .withBuild(true)
            .withPull(false)) {
      stack.start();
      String admin = "Basic " + Base64.getEncoder().encodeToString("admin:admin".getBytes(UTF_8));
      await()
          .atMost(Duration.ofMinutes(10))
          .pollInterval(Duration.ofSeconds(5))
          .ignoreExceptionsInstanceOf(IOException.class)
          .untilAsserted(
              () -> {
                assertThat(Http.get("http://127.0.0.1:3000/api/search", "Authorization", admin))
                    .contains("shardwatch-cluster", "shardwatch-collection");
                assertThat(
                        Http.get(
                            "http://127.0.0.1:3000/api/alertmanager/grafana/api/v2/alerts",
                            "Authorization",
                            admin))
                    .contains("ShardwatchHotShard", "demoshop.orders");
              });
    }
  }
}
