package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The public form of an incident. It shows key values. */
public final class IncidentJson {
  private static final int FORMAT_VERSION = 1;

  private IncidentJson() {}

  /**
   * @param linked adds its links to an alert
   */
  public static ObjectNode of(Incident incident, String cluster, UnaryOperator<ObjectNode> linked) {
    Long endedAt = incident.endedAt();
    Alert lead = incident.lead();
    Finding finding = lead.finding();
    ObjectNode json =
        Json.object()
            .put("formatVersion", FORMAT_VERSION)
            .put("id", incident.id())
            .put("cluster", cluster)
            .put("state", endedAt == null ? "open" : "resolved")
            .put("severity", Labels.of(incident.severity()))
            .put("metric", finding.symptom().measured())
            .put("since", AlertJson.time(incident.since()));
    if (endedAt != null) {
      json.put("endedAt", AlertJson.time(endedAt));
    }
    if (!finding.namespace().isEmpty()) {
      json.put("namespace", finding.namespace());
    }
    if (finding.cause() != null) {
      json.put("cause", Labels.of(finding.cause().kind()));
    } else if (finding.symptom() instanceof Symptom.OfKey) {
      json.put("cause", Labels.of(finding.kind()));
    }
    json.set("shards", Json.texts(List.copyOf(incident.shards())));
    json.put("summary", new FindingText(KeyValues.shown()).of(finding));
    // No script: that of an incident that is over must not be pasted, and a firing alert has its
    // own.
    json.putArray("alerts")
        .addAll(
            incident.alerts().stream()
                .map(
                    alert ->
                        linked.apply(
                            AlertJson.of(alert, cluster).without(List.of("remedy", "commands"))))
                .toList());
    if (incident.advice() != null) {
      json.set(
          "plan",
          PlanJson.of(
              new PlanText(incident.advice(), finding.symptom().shard()), KeyValues.shown()));
    }
    json.putArray("timeline")
        .addAll(incident.timeline().stream().map(event -> event(event, cluster)).toList());
    json.put("timelineOmitted", incident.omitted());
    if (lead.outcome() != null) {
      json.set("outcome", AlertJson.outcome(lead.outcome()));
    }
    return json;
  }

  private static ObjectNode event(Incident.Event event, String cluster) {
    ObjectNode json =
        Json.object()
            .put("at", AlertJson.time(event.at()))
            .put("alert", Alert.id(cluster, Labels.of(event.kind()), event.subject()))
            .put("kind", Labels.of(event.kind()))
            .put("change", Labels.of(event.change()))
            .put("severity", Labels.of(event.severity()));
    if (!event.kind().isOfTheCluster()) {
      json.put("metric", Labels.of(event.metric()));
    }
    Optional.ofNullable(event.cause()).ifPresent(cause -> json.put("cause", Labels.of(cause)));
    Optional.ofNullable(event.rate())
        .ifPresent(rate -> json.put(new MetricText(event.metric()).field(), Json.rounded(rate)));
    Optional.ofNullable(event.plan()).ifPresent(plan -> json.put("plan", plan));
    Optional.ofNullable(event.progress())
        .ifPresent(progress -> json.put("progress", Labels.of(progress)));
    Optional.ofNullable(event.reason()).ifPresent(reason -> json.put("reason", Labels.of(reason)));
    return json;
  }
}
