package io.shardwatch.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.plan.NoRemedy;
import java.util.List;

/**
 * Up to 0.3.0, a plan predicted only the load after all plans together, and gave its figures no
 * time.
 */
final class PlanUpgrade {
  private PlanUpgrade() {}

  /** {@link AlertMigration} adds the alerts that it answers. */
  static ObjectNode ofTrackedPlan(ObjectNode held) {
    upgrade(held.withObject("/advice"));
    JsonNode advancedAt = held.remove("advancedAt");
    held.putObject("course")
        .<ObjectNode>set("publishedAt", advancedAt)
        .set("advancedAt", advancedAt);
    held.putArray("answers");
    // The fingerprint was of other facts, and must not make every plan look out of date.
    return held.without(List.of("problems", "premises", "steps"));
  }

  static ObjectNode ofIncident(ObjectNode incident) {
    if (incident.get("advice") instanceof ObjectNode advice) {
      upgrade(advice);
    }
    for (JsonNode alert : incident.path("alerts")) {
      if (alert.get("outcome") instanceof ObjectNode outcome) {
        outcome.putObject("measuredByShard");
      }
    }
    return incident;
  }

  private static void upgrade(ObjectNode advice) {
    advice.putArray("waitsFor");
    advice.putArray("holdsUp");
    ObjectNode plan = advice.withObject("/plan");
    ObjectNode old = plan.withObject("/effect");
    JsonNode others = old.path("others");
    ObjectNode effect = old.deepCopy().retain("byteShares", "bytesMoved");
    ObjectNode countsOn = effect.putObject("countsOn");
    old.path("before").fieldNames().forEachRemaining(shard -> countsOn.set(shard, others));
    ObjectNode loads = effect.putObject("loads");
    loads.set(Metric.WRITES.name(), prediction(old, others.isEmpty()));
    plan.put("metric", plan.at("/relief/metric").asText(Metric.WRITES.name()));
    if (plan.remove("relief") instanceof ObjectNode relief) {
      loads.set(relief.path("metric").asText(), prediction(relief, true));
    }
    if (plan.path("cure").asText().equals("CHUNKS_UNKNOWN")) {
      plan.put("cure", NoRemedy.TOO_LITTLE_EVIDENCE.name());
    }
    plan.set("effect", effect);
  }

  /**
   * @param alone whether it counted on no other plan
   */
  private static ObjectNode prediction(ObjectNode old, boolean alone) {
    ObjectNode prediction = old.deepCopy().retain("before");
    prediction.set("alone", alone ? old.get("predicted") : old.objectNode());
    prediction.set("together", old.get("predicted"));
    return prediction.set("own", old.withObject("/writes"));
  }
}
