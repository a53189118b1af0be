package io.shardwatch.app.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes Grafana's alert rules from those for Prometheus, and Alertmanager's inhibitions. */
public final class GrafanaRules {
  private static final String HEAD =
      """
      # Generated from ../../prometheus/rules.yml by ShippedFilesTest, into app/target/rules.yaml.
      # Grafana has no inhibition, so "unless" quiets what a hot shard explains.
      """;

  private static final String HOT_SHARD =
      """
      \nunless on (cluster, %s) (last_over_time(shardwatch_alert_seen_timestamp_seconds{kind="hot_shard", severity!="info"}[1d])
        >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))\
      """;

  private static final Pattern OWN_TEXT =
      Pattern.compile("\\{\\{ with printf .*?\\{\\{ else }}(.*)");

  private GrafanaRules() {}

  public static String generate() throws IOException {
    JsonNode inhibitions =
        Shipped.yaml("grafana/alertmanager/alertmanager.yml").path("inhibit_rules");
    ObjectNode file = Cli.JSON.createObjectNode().put("apiVersion", 1);
    for (JsonNode group : Shipped.yaml("grafana/prometheus/rules.yml").path("groups")) {
      ArrayNode rules =
          file.withArrayProperty("groups")
              .addObject()
              .put("orgId", 1)
              .put("name", group.path("name").asText())
              .put("folder", "shardwatch")
              .put("interval", "30s")
              .putArray("rules");
      group.path("rules").forEach(rule -> write(rule, inhibitions, rules.addObject()));
    }
    return HEAD
        + YAMLMapper.builder()
            .disable(
                YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .enable(
                YAMLGenerator.Feature.MINIMIZE_QUOTES,
                YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build()
            .writeValueAsString(file);
  }

  private static void write(JsonNode rule, JsonNode inhibitions, ObjectNode twin) {
    String name = rule.path("alert").asText();
    String anchor = rule.at("/annotations/runbook_url").asText().replaceAll(".*#", "");
    twin.put("uid", "shardwatch-" + anchor.replace('_', '-'))
        .put("title", name)
        .put("condition", "B")
        .put("for", rule.path("for").asText())
        .put("noDataState", "OK")
        .put("execErrState", anchor.equals("monitor_down") ? "Alerting" : "KeepLast");
    if (rule.has("labels")) {
      twin.set("labels", rule.path("labels"));
    }
    twin.set("annotations", rule.path("annotations").deepCopy());
    String quiet =
        inhibitions
            .valueStream()
            .filter(
                one ->
                    name.matches(
                        one.at("/target_matchers/0").asText().replaceAll(".*\"(.*)\"", "$1")))
            .map(one -> HOT_SHARD.formatted(one.at("/equal/1").asText()))
            .collect(Collectors.joining());
    query(twin, "A", rule.path("expr").asText() + quiet);
    ObjectNode threshold =
        step(twin, "B", "__expr__", 0).put("type", "threshold").put("expression", "A");
    threshold
        .putArray("conditions")
        .addObject()
        .putObject("evaluator")
        .put("type", "gt")
        .putArray("params")
        .add(0);
    Matcher text = OWN_TEXT.matcher(rule.at("/annotations/summary").asText());
    if (text.matches()) {
      // Grafana's templates cannot query. This has data whenever A has, or the rule would have
      // none.
      String labels = rule.path("expr").asText().replaceFirst("(?s)\\(max by \\(([^)]*).*", "$1");
      query(
          twin,
          "C",
          "max by (%1$s, text) (shardwatch_alert_info{kind=\"%2$s\"})\nor on (%1$s) %3$s"
              .formatted(labels, anchor, rule.path("expr").asText()));
      twin.withObjectProperty("annotations")
          .put("summary", "{{ with $values.C.Labels.text }}{{ . }}{{ else }}" + text.group(1));
    }
  }

  private static void query(ObjectNode rule, String id, String expression) {
    step(rule, id, "shardwatch-prometheus", 600).put("instant", true).put("expr", expression);
  }

  private static ObjectNode step(ObjectNode rule, String id, String source, int seconds) {
    ObjectNode step =
        rule.withArrayProperty("data").addObject().put("refId", id).put("datasourceUid", source);
    step.putObject("relativeTimeRange").put("from", seconds).put("to", 0);
    return step.putObject("model").put("refId", id);
  }
}
