package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.explain.CapacityJson;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.polls.RouterPoll;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.CollectionOverride;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.ModelCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterAlertsTest {
  private final ModelCluster cluster = new ModelCluster(1, "", "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          790  | 400 | 900 | 400 |
          810  | 400 | 900 | 400 | WARNING The router a:1 has 810 connections, which is 81% of its limit of 1,000.
          960  | 10  | 900 | 400 | CRITICAL The router a:1 has 960 connections, which is 96% of its limit of 1,000.
          600  | 100 | 900 | 400 | WARNING The router a:1 has 600 connections, against 100 on average on the other watched routers.
          400  | 10  | 400 | 10  |
          100  | 100 | 900 | 200 | WARNING The router a:1 has 900 operations/s, against 200 on average on the other watched routers.
          """)
  void aRouterIsOverloadedNearItsLimitOrFarAboveTheOthers(
      int connections, int peersConnections, int rate, int peersRate, String alert) {
    cluster.routers(
        new RouterPoll(
            List.of(router("a:1", connections, rate), router("b:1", peersConnections, peersRate)),
            List.of()));

    assertThat(cluster.play(220).firing())
        .map(one -> one.finding().severity() + " " + ModelCluster.summaryOf(one))
        .isEqualTo(Stream.ofNullable(alert).toList());
  }

  @Test
  void oneThatStopsAnsweringIsNotKnownUntilItIsNoLongerRunning() {
    cluster
        .routers(new RouterPoll(List.of(router("a:1", 990, 0), router("b:1", 5, 0)), List.of()))
        .play(220);

    assertThat(cluster.routers(RouterPoll.NONE).play(200).firing()).hasSize(1);
    assertThat(
            cluster
                .routers(new RouterPoll(List.of(router("b:1", 5, 0)), List.of("a:1")))
                .play(200)
                .current())
        .map(ModelCluster::summaryOf)
        .singleElement()
        .asString()
        .startsWith("How a:1 stands now is not known.");
    assertThat(
            cluster
                .routers(new RouterPoll(List.of(router("b:1", 5, 0)), List.of()))
                .play(200)
                .published())
        .last()
        .extracting(alert -> alert.outcome().reason())
        .isEqualTo(Outcome.Reason.GONE);
  }

  @Test
  void theSettingsForAllCollectionsCanMuteIt() {
    RuleSettings usual = RuleSettings.DEFAULT;
    var muted =
        new CollectionOverride(
            NamespaceGlob.parse("*"),
            limits -> limits,
            Set.of(AlertKind.ROUTER_OVERLOAD),
            Instant.MAX);
    cluster.settings(
        new RuleSettings(
            usual.debounce(),
            usual.shards(),
            usual.forecast(),
            usual.keys(),
            List.of(muted),
            Map.of()));

    assertThat(
            cluster
                .routers(new RouterPoll(List.of(router("a:1", 990, 0)), List.of()))
                .play(220)
                .published())
        .isEmpty();
  }

  @Test
  void theScatterShareIsKeptOverTime() {
    cluster.routers(new RouterPoll(List.of(router("a:1", 5, 100)), List.of())).play(800);

    assertThat(
            CapacityJson.of(cluster.view().capacityReport(), "c")
                .at("/routers/scatterShares/0/share")
                .asDouble())
        .isEqualTo(0.2);
  }

  private static RouterPoll.Router router(String host, int connections, int rate) {
    return new RouterPoll.Router(host, connections, 1000, 10L * rate, 5L * rate, rate, 10_000);
  }
}
