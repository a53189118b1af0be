package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.RelaxedJson;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Execution;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;

/** The public form of a plan, in alerts and reviews. */
final class PlanJson {
  private final Plan plan;
  private final KeyValues values;

  private PlanJson(Plan plan, KeyValues values) {
    this.plan = plan;
    this.values = values;
  }

  static ObjectNode of(PlanText text, KeyValues values) {
    Advice advice = text.advice();
    Plan plan = advice.plan();
    Effect effect = plan.effect();
    ObjectNode json =
        Json.object()
            .put("id", plan.id())
            .put("cure", Labels.of(plan.cure().name()))
            .put("progress", Labels.of(advice.progress()))
            .put("bytesMoved", effect.bytesMoved())
            .put("bytesMargin", effect.bytesMargin());
    if (effect.asOf() > 0) {
      json.put("asOf", AlertJson.time(effect.asOf()));
    }
    if (plan.metric() != Metric.WRITES) {
      json.put("metric", Labels.of(plan.metric()));
      json.set("metricBefore", Json.numbers(plan.prediction().before()));
      json.set("metricPredicted", Json.numbers(plan.prediction().together()));
    }
    if (!plan.risks().contains(Risk.NO_CLUSTER_YET)) {
      Effect.Prediction writes = effect.in(Metric.WRITES);
      json.set("before", Json.numbers(writes.before()));
      json.set("predictedAlone", Json.numbers(writes.alone()));
      json.set("predicted", Json.numbers(writes.together()));
      json.set("countsOn", Json.texts(effect.plansNeededBy(text.shard())));
    }
    Execution done = advice.execution();
    if (done != null) {
      json.putObject("execution")
          .put("stepsDone", done.stepsDone())
          .put("steps", done.steps())
          .put("bytesDone", done.bytesDone())
          .put("failures", done.failures())
          .put("lastError", done.lastError().isEmpty() ? null : done.lastError());
    }
    json.set("waitsFor", Json.texts(advice.waitsFor()));
    json.set("holdsUp", Json.texts(advice.holdsUp()));
    json.set("risks", Json.texts(new RiskText(plan).sentences()));
    json.put("undo", text.undo());
    json.putArray("steps")
        .addAll(plan.steps().stream().map(new PlanJson(plan, values)::step).toList());
    return json;
  }

  private ObjectNode step(Step step) {
    if (step instanceof Step.CreateIndex index) {
      return withKey("create_index", index.key());
    }
    if (step instanceof Step.Reshard reshard) {
      ObjectNode json = withKey("reshard", reshard.key());
      json.putArray("zones")
          .addAll(
              reshard.zones().stream()
                  .map(zone -> bounded(Json.object().put("zone", zone.zone()), zone.range()))
                  .toList());
      json.putArray("ranges")
          .addAll(
              reshard.placement().stream()
                  .map(
                      placed ->
                          bounded(Json.object().put("toShard", placed.shard()), placed.range()))
                  .toList());
      return json;
    }
    if (step instanceof Step.SetKey setKey) {
      return withKey(step instanceof Step.Refine ? "refine" : "shard", setKey.key());
    }
    if (step instanceof Step.Split split) {
      return bounded(ofKind("split"), split.chunk());
    }
    if (step instanceof Step.MoveRange move) {
      boolean stays = !move.changesShard() && plan.cure() != Remedy.SHARD;
      return bounded(ofKind(stays ? "keep_range" : "move_range"), move.range())
          .put("fromShard", move.fromShard())
          .put("toShard", move.toShard());
    }
    if (step instanceof Step.Trade trade) {
      return bounded(ofKind("move_range"), trade.range())
          .put("fromShard", trade.fromShard())
          .put("toShard", trade.toShard())
          .put("trade", true);
    }
    if (step instanceof Step.Pin pin) {
      return bounded(ofKind("pin_range"), pin.range())
          .put("zone", ZoneRange.PIN_PREFIX + pin.shard())
          .put("toShard", pin.shard());
    }
    if (step instanceof Step.Zone zone) {
      return bounded(ofKind("zone_range"), zone.range().range())
          .put("zone", zone.range().zone())
          .set("shards", Json.texts(zone.shards()));
    }
    var move = (Step.MoveCollection) step;
    return ofKind("move_collection")
        .put("fromShard", move.fromShard())
        .put("toShard", move.toShard());
  }

  private ObjectNode ofKind(String kind) {
    return Json.object().put("kind", kind).put("namespace", plan.namespace());
  }

  private ObjectNode withKey(String kind, KeyPattern key) {
    return ofKind(kind).set("key", RelaxedJson.of(key.definition()));
  }

  private ObjectNode bounded(ObjectNode json, KeyRange range) {
    KeyPattern key = requireNonNull(plan.key());
    return json.<ObjectNode>set("min", values.json(key, range.min()))
        .set("max", values.json(key, range.max()));
  }
}
