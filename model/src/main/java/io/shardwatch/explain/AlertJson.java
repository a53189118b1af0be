package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Lapse;
import io.shardwatch.model.rules.Origin;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.Expectation;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The public form of an alert, on the alerts topic, in the API and in {@code replay}. */
public final class AlertJson {
  private static final int FORMAT_VERSION = 1;

  private AlertJson() {}

  /** With its key values. */
  public static ObjectNode of(Alert alert, String cluster) {
    return of(alert, cluster, KeyValues.shown());
  }

  public static ObjectNode of(Alert alert, String cluster, KeyValues values) {
    Finding finding = alert.finding();
    Symptom symptom = finding.symptom();
    ObjectNode json =
        head(cluster, Labels.of(alert.kind()), alert.subject(), alert.change(), finding.severity())
            .put("metric", symptom.measured())
            .put("incident", alert.incident())
            .put("at", time(alert.at()))
            .put("since", time(alert.since()));
    if (symptom.shard() != null) {
      json.put("shard", symptom.shard());
    }
    if (symptom instanceof Symptom.BusyRouter) {
      json.put("router", symptom.subject());
    }
    boolean explained = !finding.namespace().isEmpty();
    if (explained) {
      json.put("namespace", finding.namespace());
    }
    if (finding.cause() != null) {
      json.put("cause", Labels.of(finding.cause().kind()));
    }
    if (finding.origin() != null) {
      putOrigin(json, finding.origin(), values);
    }
    Expectation expected = symptom.expectation();
    if (expected != null) {
      json.put("expectedAt", time(expected.at()));
      json.putObject("expectedRange")
          .put("earliest", time(expected.earliest()))
          .put("latest", time(expected.latest()));
    }
    json.put("summary", new FindingText(values).of(finding));
    if (finding.pattern() != null) {
      json.set("pattern", PatternJson.of(finding.pattern()));
    }
    Advice advice = alert.advice();
    if (advice == null) {
      putRemedy(json, explained && finding.lapse() == null ? PlanText.PENDING : "", List.of());
    } else {
      putAdvice(json, new PlanText(advice, symptom.shard()), values);
    }
    json.set("figures", Json.numbers(AlertFigures.of(finding)));
    json.put("condition", conditionOf(finding.lapse()));
    if (alert.outcome() != null) {
      json.set("outcome", outcome(alert.outcome()));
    }
    return json.set("keyValues", Json.texts(values.listed()));
  }

  public static ObjectNode head(
      String cluster, String kind, String subject, Alert.Change change, Severity severity) {
    return Json.object()
        .put("formatVersion", FORMAT_VERSION)
        .put("id", Alert.id(cluster, kind, subject))
        .put("cluster", cluster)
        .put("kind", kind)
        .put("state", change == Alert.Change.RESOLVED ? "resolved" : "firing")
        .put("change", Labels.of(change))
        .put("severity", Labels.of(severity));
  }

  private static void putOrigin(ObjectNode json, Origin origin, KeyValues values) {
    Origin.Tenant tenant = origin.tenant();
    if (tenant != null) {
      json.putObject("tenant")
          .put("field", tenant.field())
          .<ObjectNode>set("value", values.json(tenant.field(), tenant.value()))
          .put("share", Json.rounded(tenant.share()));
    }
    for (Origin.Client client : origin.clients()) {
      json.withArrayProperty("clients")
          .addObject()
          .put("application", client.application())
          .put("operation", client.operation())
          .put("share", Json.rounded(client.share()));
    }
  }

  static void putAdvice(ObjectNode json, PlanText text, KeyValues values) {
    putRemedy(json, String.join(" ", text.sentences()), Script.of(text.advice().plan(), values));
    json.set("plan", PlanJson.of(text, values));
  }

  static void putRemedy(ObjectNode json, String words, List<String> script) {
    json.put("remedy", words).put("commands", String.join("\n", script));
  }

  static ObjectNode outcome(Outcome outcome) {
    Map<String, Double> rates = new HashMap<>();
    Optional.ofNullable(outcome.before()).ifPresent(rate -> rates.put("before", rate));
    Optional.ofNullable(outcome.predicted()).ifPresent(rate -> rates.put("predicted", rate));
    Optional.ofNullable(outcome.measured()).ifPresent(rate -> rates.put("measured", rate));
    return Json.object()
        .put("reason", Labels.of(outcome.reason()))
        .put("measuredOn", outcome.shard())
        .<ObjectNode>setAll(Json.numbers(rates))
        .set("measuredByShard", Json.numbers(outcome.measuredByShard()));
  }

  private static String conditionOf(@Nullable Lapse lapse) {
    if (lapse == null || lapse.why() == Verdict.Not.MUTED) {
      return "holds";
    }
    return lapse.now() == null ? "unknown" : "clearing";
  }

  static String time(long second) {
    return Instant.ofEpochSecond(second).toString();
  }
}
