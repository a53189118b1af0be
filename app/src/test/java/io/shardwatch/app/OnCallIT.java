package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.Receiver;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.app.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped receivers, through the real Alertmanager to stand-ins for Slack and PagerDuty. */
@BesideTheCluster
class OnCallIT {
  private static final String TEXT =
      "As of 03:12 UTC: shard1 takes 840 writes/s, because <key value> takes 40% of a.<!channel>.";

  @TempDir Path directory;

  @Test
  void aCriticalAlertReachesBothWithItsTextAndItsLinkAndInfoPagesNobody() throws Exception {
    String address = "127.0.0.1:" + Tools.freePort();
    try (var slack = new Receiver(0);
        var pager = new Receiver(0);
        var manager = start(address, slack, pager)) {
      await()
          .atMost(Duration.ofSeconds(60))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(Http.send("GET", "http://" + address + "/-/ready").statusCode())
                      .isEqualTo(200));
      for (String severity : List.of("info", "critical")) {
        Program.run(
            Program.command(
                Tools.fromDebian("amtool", "prometheus-alertmanager"),
                "--alertmanager.url=http://" + address,
                "alert",
                "add",
                "alertname=ShardwatchHotShard",
                "cluster=a",
                "incident=" + severity,
                "severity=" + severity,
                "--annotation=summary=\"" + TEXT + '"',
                "--annotation=url=http://m/incident"));
      }

      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> slack.requests().size() == 2 && !pager.requests().isEmpty());
      assertThat(slack.requests())
          .map(request -> request.body().at("/attachments/0/text").asText().strip())
          .containsOnly(
              TEXT.replace("<", "&lt;").replace(">", "&gt;") + " <http://m/incident|Open>");
      assertThat(pager.requests())
          .singleElement()
          .extracting(Receiver.Request::body)
          .extracting(
              page -> page.at("/payload/summary").asText(),
              page -> page.at("/payload/severity").asText(),
              page -> page.path("client_url").asText())
          .containsExactly("a: " + TEXT, "critical", "http://m/incident");
    }
  }

  @Test
  void grafanaHasTheSameTemplatesAndBothConfigurationsTheSameInhibitions() throws IOException {
    assertThat(Shipped.yaml("grafana/contact-points.yaml").at("/templates/0/template").asText())
        .isEqualTo(Files.readString(Cli.ROOT.resolve("grafana/alertmanager/shardwatch.tmpl")));
    assertThat(Shipped.yaml("grafana/alertmanager/slack-and-pagerduty.yml").path("inhibit_rules"))
        .isEqualTo(Shipped.yaml("grafana/alertmanager/alertmanager.yml").path("inhibit_rules"));
  }

  private Program start(String address, Receiver slack, Receiver pager) throws IOException {
    Files.writeString(directory.resolve("slack-url"), slack.url());
    Files.writeString(directory.resolve("pagerduty-key"), "key");
    Shipped.adapted("grafana/alertmanager/shardwatch.tmpl", directory);
    Path config =
        Shipped.adapted(
            "grafana/alertmanager/slack-and-pagerduty.yml",
            directory,
            "/etc/alertmanager/secrets",
            directory,
            "https://events.pagerduty.com/v2/enqueue",
            pager.url(),
            "group_wait: 30s",
            "group_wait: 0s");
    return new Program(
        Program.command(
            Tools.fromDebian("prometheus-alertmanager", "prometheus-alertmanager"),
            "--config.file=" + config,
            "--storage.path=" + directory.resolve("data"),
            "--web.listen-address=" + address,
            "--cluster.listen-address="));
  }
}
