package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.console.Console;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.FixedView;
import io.shardwatch.app.testing.GrafanaRules;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.model.Labels;
import io.shardwatch.model.rules.AlertKind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShippedFilesTest {

  @Test
  void grafanaHasThePrometheusRulesWithInhibitionAdded() throws IOException {
    Map<String, JsonNode> prometheus = Shipped.rules("grafana/prometheus/rules.yml", "alert");
    Map<String, JsonNode> grafana = Shipped.grafanaRules();
    assertThat(grafana.keySet()).isEqualTo(prometheus.keySet());
    prometheus.forEach(
        (name, rule) -> {
          JsonNode twin = grafana.get(name);
          Stream.of("/for", "/labels", "/annotations/url", "/annotations/runbook_url")
              .forEach(field -> assertThat(twin.at(field)).as(name).isEqualTo(rule.at(field)));
          assertThat(twin.at("/annotations/summary").asText())
              .as("but for how it finds the monitor's text")
              .endsWith(
                  rule.at("/annotations/summary")
                      .asText()
                      .replaceFirst("^\\{\\{ with printf .*?else }}", ""));
          assertThat(
                  twin.at("/data/0/model/expr")
                      .asText()
                      .replaceFirst(
                          "(?s)\nunless on \\(cluster, \\w+\\) [^\n]*kind=\"hot_shard\".*", ""))
              .isEqualTo(rule.path("expr").asText());
        });
  }

  /** If this fails, copy the generated file over the shipped one. */
  @Test
  void grafanasRulesAreThoseThatAreGenerated() throws IOException {
    assertThat(Cli.ROOT.resolve("grafana/provisioning/alerting/rules.yaml"))
        .hasSameTextualContentAs(
            Files.writeString(Cli.ROOT.resolve("app/target/rules.yaml"), GrafanaRules.generate()));
  }

  @Test
  void grafanaAndAlertmanagerBothGroupByIncident() throws IOException {
    assertThat(Shipped.yaml("compose/grafana-notifications.yaml").at("/policies/0/group_by"))
        .isEqualTo(Shipped.yaml("grafana/alertmanager/alertmanager.yml").at("/route/group_by"))
        .map(JsonNode::asText)
        .containsExactly("cluster", "incident");
  }

  @Test
  void everyGrafanaRuleHasWhatGrafanaNeedsToStart() throws IOException {
    String source =
        Shipped.yaml("grafana/provisioning/datasources/shardwatch.yaml")
            .at("/datasources/0/uid")
            .asText();
    assertThat(Shipped.grafanaRules().values())
        .allSatisfy(
            rule -> {
              assertThat(rule.path("uid").asText()).matches("[\\w-]{1,40}");
              assertThat(rule.path("data").findValuesAsText("datasourceUid"))
                  .startsWith(source, "__expr__")
                  .containsOnlyOnce("__expr__")
                  .isSubsetOf(source, "__expr__");
              assertThat(rule.path("data"))
                  .allMatch(
                      query ->
                          query.at("/relativeTimeRange/from").isInt()
                              && query.at("/relativeTimeRange/to").isInt());
              assertThat(rule.path("condition")).isEqualTo(rule.at("/data/1/refId"));
              assertThat(rule.at("/data/1/model/expression")).isEqualTo(rule.at("/data/0/refId"));
              assertThat(rule.path("labels").toString())
                  .as("provisioning would expand it")
                  .doesNotContain("$");
            });
  }

  @Test
  void everyAlertHasARuleAndEveryRuleAFourPartRunbookEntry() throws IOException {
    List<String> anchors =
        Shipped.grafanaRules().values().stream()
            .map(rule -> rule.at("/annotations/runbook_url").asText().replaceAll(".*#", ""))
            .toList();
    assertThat(anchors).containsAll(Stream.of(AlertKind.values()).map(Labels::of).toList());
    List<String> entries =
        List.of(new Console(new FixedView(), null, null, null).runbook().split("<h2 id=\""));
    assertThat(anchors)
        .allSatisfy(
            anchor ->
                assertThat(entries)
                    .filteredOn(entry -> entry.startsWith(anchor + '"'))
                    .singleElement()
                    .asString()
                    .contains("Meaning", "Impact", "Diagnosis", "Mitigation"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "catalog"})
  void composeRegistersWhatConnectorConfigPrints(String name) throws IOException {
    assertThat(
            Cli.parse(Files.readString(Cli.ROOT.resolve("compose/connectors/" + name + ".json"))))
        .isEqualTo(Cli.run("connector-config", "--only", name).json());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster", "collection"})
  void everyPanelIsExplainedAndKeepsToOneCluster(String name) throws IOException {
    assertThat(Shipped.dashboard(name).path("panels"))
        .isNotEmpty()
        .allSatisfy(
            panel -> {
              assertThat(panel.path("description").asText()).isNotEmpty();
              assertThat(panel.at("/fieldConfig/defaults/unit").asText()).isNotEmpty();
              assertThat(panel.findValuesAsText("expr"))
                  .isNotEmpty()
                  .allMatch(
                      query ->
                          !Pattern.compile("\\{(?!cluster=\"\\$cluster\")").matcher(query).find());
            });
  }
}
