package io.shardwatch.model.alert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The public form of an alert, on the alerts topic, in the API and in {@code replay}. */
public final class AlertJson {
  private static final int FORMAT_VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String HIDDEN = "<key value>";

  private AlertJson() {}

  public static ObjectNode of(Alert alert, String cluster) {
    Finding finding = alert.finding();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("formatVersion", FORMAT_VERSION)
            .put("id", alert.id(cluster))
            .put("cluster", cluster)
            .put("kind", Labels.of(alert.kind()))
            .put("state", alert.state())
            .put("change", Labels.of(alert.change()))
            .put("severity", Labels.of(finding.severity()))
            .put("at", time(alert.at()))
            .put("since", time(alert.since()));
    if (finding.shard() != null) {
      json.put("shard", finding.shard());
    }
    if (finding.namespace() != null) {
      json.put("namespace", finding.namespace());
    }
    if (finding.cause() != null) {
      json.put("cause", Labels.of(finding.cause()));
    }
    Expectation expected = finding.expectation();
    if (expected != null) {
      json.put("expectedAt", time(expected.at()));
      json.putObject("expectedRange")
          .put("earliest", time(expected.earliest()))
          .put("latest", time(expected.latest()));
    }
    json.put("summary", finding.summary())
        .put("remedy", finding.remedy().text())
        .put("commands", String.join("\n", finding.remedy().commands()));
    ObjectNode figures = json.putObject("figures");
    new TreeMap<>(finding.figures())
        .forEach((name, value) -> figures.put(name, Math.round(value * 1e4) / 1e4));
    Stream.concat(finding.keyValues().stream(), finding.remedy().keyValues().stream())
        .distinct()
        .forEach(json.putArray("keyValues")::add);
    return json;
  }

  public static ObjectNode parse(byte[] json) {
    try {
      return JSON.readValue(json, ObjectNode.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A copy for places where key values, which are often personal data, must not appear. */
  public static ObjectNode withoutKeyValues(ObjectNode alert) {
    ObjectNode copy = alert.deepCopy();
    for (JsonNode value : alert.path("keyValues")) {
      for (String field : List.of("summary", "remedy", "commands")) {
        copy.put(field, copy.path(field).asText().replace(value.asText(), HIDDEN));
      }
    }
    copy.putArray("keyValues");
    return copy;
  }

  private static String time(long second) {
    return Instant.ofEpochSecond(second).toString();
  }
}
