package io.shardwatch.explain;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.check.Imbalance;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.ByteGap;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.rules.Cause;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The public form of an imbalance, which has the fields of an alert. */
final class ImbalanceJson {
  private ImbalanceJson() {}

  /**
   * @param advice its collection's plan, if that has one
   */
  static ObjectNode of(Imbalance imbalance, @Nullable Advice advice, String cluster, long at) {
    var text = new ImbalanceText(imbalance);
    String namespace = imbalance.namespace();
    ObjectNode json =
        AlertJson.head(
            cluster,
            text.kind(),
            requireNonNullElse(namespace, "cluster"),
            Alert.Change.FIRED,
            imbalance.severity());
    json.put("at", AlertJson.time(at)).put("since", AlertJson.time(at));
    if (namespace != null) {
      json.put("namespace", namespace);
    }
    json.put("summary", text.summary());
    Map<String, Double> figures = Map.of();
    boolean byThePlan = false;
    if (imbalance instanceof Imbalance.Uneven uneven) {
      ByteGap gap = uneven.gap();
      json.put("shard", gap.fullest());
      figures =
          Map.of("bytes", gap.mostBytes(), "leastBytes", gap.leastBytes(), "limit", gap.limit());
      byThePlan = uneven.obstacle() == Imbalance.Obstacle.THE_KEY;
    } else if (imbalance instanceof Imbalance.Unsharded large) {
      json.put("shard", large.shard()).put("cause", Labels.of(Cause.Kind.UNSHARDED_COLLECTION));
      figures = Map.of("bytes", (double) large.bytes(), "peerBytes", (double) large.usualBytes());
      byThePlan = true;
    } else if (imbalance instanceof Imbalance.Failing failing) {
      figures = Map.of("failures", (double) failing.failures().count());
    }
    json.set("figures", Json.numbers(figures));
    KeyValues values = KeyValues.shown();
    if (byThePlan && advice != null) {
      AlertJson.putAdvice(json, new PlanText(advice), values);
    } else {
      AlertJson.putRemedy(json, text.remedy(), text.commands());
      json.set("plan", plan(text));
    }
    return json.set("keyValues", Json.texts(values.listed()));
  }

  private static ObjectNode plan(ImbalanceText text) {
    boolean starts = text.action() == ImbalanceText.Action.START_BALANCER;
    ObjectNode plan =
        Json.object()
            .put("id", "%016x".formatted(Fingerprints.of(text.switchedOff() + text.commands())))
            .put("cure", Labels.of(text.action()))
            .put("progress", Labels.of(PlanState.NOT_STARTED))
            .putNull("bytesMoved")
            .put("undo", text.undo());
    plan.set("risks", Json.texts(starts ? List.of(ImbalanceText.STARTING_RISK) : List.of()));
    ArrayNode steps = plan.putArray("steps");
    if (starts) {
      steps.addObject().put("kind", Labels.of(text.action())).put("namespace", text.switchedOff());
    }
    return plan;
  }
}
