package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.review.ChangePlan;
import io.shardwatch.model.engine.review.DiskCheck;
import io.shardwatch.model.engine.review.OplogCheck;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.engine.review.Span;
import io.shardwatch.model.keys.QueryImpact;
import io.shardwatch.model.mongo.key.RelaxedJson;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The public form of a review's change plan. Each of the plan's sentences is in one part of it. */
record ChangeJson(Review review, ChangePlan change) {
  private static final int MAX_FILTERS = 10;
  private static final Set<Risk> TO_THE_APPLICATION =
      Set.of(
          Risk.WRITES_MAY_FAIL,
          Risk.UNSEEN_WRITES_MAY_FAIL,
          Risk.FIELD_MAY_CHANGE,
          Risk.KEY_IS_UPDATED,
          Risk.AGGREGATIONS_MAY_FAIL,
          Risk.IDS_MAY_REPEAT,
          Risk.INTERRUPTS_WRITES,
          Risk.MOVES_ADD_LOAD,
          Risk.DEFAULT_COLLATION,
          Risk.QUERIES_MAY_SCATTER);

  ObjectNode json() {
    var text = new PlanText(review.advice());
    var readiness = new ReadinessText(review, change);
    var operating = new OperatingText(plan());
    ObjectNode json = Json.object();
    json.set("blockers", Json.texts(readiness.blockers()));
    json.set("application", application());
    json.set("work", work(text));
    json.set("steps", Json.texts(new StepText(plan()).sentences()));
    json.set("checks", checks(readiness));
    json.set("checkNotes", Json.texts(readiness.notes()));
    // The risks of a copy are spelt out in the other parts.
    json.set(
        "risks",
        Json.texts(
            risks(
                risk -> !TO_THE_APPLICATION.contains(risk) && risk != Risk.COPIES_THE_COLLECTION)));
    json.set("watch", instructions(operating.watch()));
    json.set("abort", instructions(operating.abort()));
    return json.put("undo", text.undo());
  }

  private ObjectNode application() {
    QueryImpact impact = change.impact();
    ObjectNode json = Json.object();
    json.set(
        "notes",
        Json.texts(new ImpactText(review, impact).around(risks(TO_THE_APPLICATION::contains))));
    ArrayNode filters = json.putArray("filters");
    if (impact != null) {
      impact.harmed().stream().limit(MAX_FILTERS).map(ChangeJson::filter).forEach(filters::add);
      ObjectNode shares = json.putObject("shares");
      for (QueryImpact.Harm harm : QueryImpact.Harm.values()) {
        shares.put(Labels.of(harm), Json.rounded(impact.shareOf(harm)));
      }
      shares.put("narrows", Json.rounded(impact.narrowedShare()));
    }
    return json;
  }

  private static ObjectNode filter(QueryImpact.Harmed group) {
    WriteKind kind = group.example().kind();
    return Json.object()
        .<ObjectNode>set("filter", RelaxedJson.of(group.example().parsed()))
        .put("operation", group.example().write() ? ImpactText.nameOf(kind) : "read")
        .put("share", Json.rounded(group.share()))
        .put("effect", Labels.of(group.harm()))
        .put("before", Labels.of(group.before()))
        .put("after", Labels.of(group.after()));
  }

  private ObjectNode work(PlanText text) {
    var duration = new DurationText(change.duration(), plan().namespace());
    List<String> notes = new ArrayList<>(text.sentences());
    notes.removeAll(new RiskText(plan()).sentences());
    notes.addAll(duration.sentences());
    ObjectNode json =
        Json.object()
            .put("bytesMoved", plan().effect().bytesMoved())
            .put("basis", duration.basis());
    Span total = change.duration().total();
    json.set(
        "seconds",
        total == null
            ? null
            : Json.object()
                .put("low", Math.round(total.low()))
                .put("high", Math.round(total.high())));
    return json.set("notes", Json.texts(notes));
  }

  private ArrayNode checks(ReadinessText text) {
    ArrayNode checks = Json.object().arrayNode();
    for (DiskCheck disk : change.disks()) {
      checks.add(
          check("disk", ReadinessText.of(disk))
              .put("shard", disk.shard())
              .put("neededBytes", disk.neededBytes())
              .put("freeBytes", disk.freeBytes()));
    }
    OplogCheck oplog = change.oplog();
    if (oplog != null) {
      checks.add(
          check("oplog", ReadinessText.of(oplog))
              .put("neededSeconds", oplog.needed())
              .put("atLeastSeconds", oplog.atLeast())
              .put("underSeconds", oplog.under()));
    }
    text.headroom().ifPresent(row -> checks.add(check("headroom", row)));
    return checks;
  }

  private static ObjectNode check(String kind, ReadinessText.Row row) {
    return Json.object()
        .put("kind", kind)
        .put("name", row.name())
        .put("result", Labels.of(row.result()))
        .put("needed", row.needed())
        .put("found", row.found());
  }

  private static ArrayNode instructions(List<OperatingText.Instruction> instructions) {
    ArrayNode json = Json.object().arrayNode();
    instructions.forEach(
        step -> json.addObject().put("text", step.text()).put("command", step.command()));
    return json;
  }

  private List<String> risks(Predicate<Risk> wanted) {
    Plan plan = plan();
    return new RiskText(
            new Plan(
                plan.namespace(),
                plan.start(),
                plan.cure(),
                plan.steps(),
                plan.effect(),
                plan.risks().stream().filter(wanted).toList(),
                plan.metric()))
        .sentences();
  }

  private Plan plan() {
    return review.plan();
  }
}
