package io.shardwatch.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.FixedView;
import io.shardwatch.app.testing.Statuses;
import io.shardwatch.model.Limits;
import io.shardwatch.model.engine.Status;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final String HOT_VALUE =
      "{shards: %d, duration: 4m, collections: [{name: 'a.\"b\\', key: '{k: \"hashed\"}', writes:"
          + " [{rate: 40, fields: {k: between 0 9999}}, {rate: 40, fields: {k: one-of secret}}]}]}";

  private final FixedView view = new FixedView();

  @Test
  void keyValuesAreLabelsOnlyOnOptInAndNamesStayText() {
    view.show(Statuses.of(HOT_VALUE.formatted(2), 6000));
    try (var plain = new Metrics(view, false);
        var opted = new Metrics(view, true)) {
      assertThat(plain.scrape())
          .contains("kind=\"hot_key\"", "namespace=\"a.\\\"b\\\\\"")
          .doesNotContain("secret");
      assertThat(opted.scrape()).contains("value=\"{k: \\\"secret\\\"}\"");
    }
  }

  @Test
  void onlyOneSeriesOfAnAlertNamesItsIncidentBesideThatWithItsText() {
    Status status = Statuses.of(HOT_VALUE.formatted(2), 6000);
    try (var metrics = new Metrics(view.show(status), false)) {
      assertThat(
              metrics
                  .scrape()
                  .lines()
                  .filter(
                      line ->
                          line.contains("incident=") && !line.startsWith("shardwatch_alert_info{")))
          .isNotEmpty()
          .hasSameSizeAs(status.firing())
          .allMatch(
              line ->
                  line.startsWith("shardwatch_incident_alert_seen_timestamp_seconds{")
                      && line.contains(status.firing().get(0).incident()));
      assertThat(metrics.scrape().lines().filter(line -> line.startsWith("shardwatch_alert_info{")))
          .hasSameSizeAs(status.firing())
          .allMatch(
              line ->
                  line.matches(".*text=\"As of \\d\\d:\\d\\d UTC: .*<key value> takes \\d+%.*"));
    }
  }

  @Test
  void seriesGoWithTheirShardAndWithTheJudge() {
    try (var metrics = new Metrics(view.show(Statuses.of(HOT_VALUE.formatted(3), 6000)), false)) {
      assertThat(metrics.scrape()).contains("shard2");
      view.show(Statuses.of(HOT_VALUE.formatted(2), 6000));
      assertThat(metrics.scrape()).contains("shard1").doesNotContain("shard2");
      view.show(null);
      assertThat(metrics.scrape().lines().filter(line -> line.startsWith("shardwatch")))
          .containsExactly("shardwatch_state{cluster=\"test\",state=\"folding\"} 1.0");
    }
  }

  @Test
  void onlyTheBusiestCollectionsGetSeries() {
    String collections =
        IntStream.range(0, 230)
            .mapToObj(i -> "{name: a.c" + i + ", writes: [{rate: " + (i == 229 ? 50 : 1) + "}]}")
            .collect(Collectors.joining(","));
    try (var metrics =
        new Metrics(
            view.show(
                Statuses.of(
                    "{shards: 2, duration: 70s, collections: [" + collections + "]}", 6000)),
            false)) {
      String scraped = metrics.scrape();
      assertThat(scraped.lines().filter(line -> line.startsWith("shardwatch_writes_total")))
          .hasSize(4 * Limits.SHOWN_COLLECTIONS);
      assertThat(scraped)
          .contains("a.c229", "shardwatch_collections_omitted{cluster=\"test\"} 30.0");
    }
  }
}
