package io.shardwatch.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Names;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Projection;
import io.shardwatch.model.plan.WhatIf;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The public form of a what-if's answer. It shows key values. */
public final class ProjectionJson {
  private static final int MAX_NAMED = 5;

  private ProjectionJson() {}

  public static ObjectNode of(Projection answer) {
    ObjectNode json =
        Json.object()
            .put("asOf", AlertJson.time(answer.asOf()))
            .put("summary", question(answer) + ' ' + verdict(answer));
    json.set("shards", Json.texts(answer.named()));
    json.set("now", of(answer.now()));
    json.set("then", of(answer.then()));
    if (answer.planned() != null) {
      json.set("planned", of(answer.planned()));
    }
    json.set(
        "caveats",
        Json.texts(
            answer.caveats().entrySet().stream()
                .map(
                    one -> caveat(one.getKey(), answer.question()).formatted(names(one.getValue())))
                .toList()));
    ArrayNode plans = json.putArray("plans");
    for (Plan plan : answer.plans()) {
      AlertJson.putAdvice(
          plans.addObject().put("namespace", plan.namespace()),
          new PlanText(Advice.of(plan)),
          KeyValues.shown());
    }
    return json;
  }

  private static ObjectNode of(Projection.Spread spread) {
    ObjectNode json = Json.object();
    json.set("writesPerSecond", Json.numbers(spread.writes()));
    ObjectNode bytes = json.putObject("bytes");
    spread.bytes().forEach((shard, held) -> bytes.put(shard, Math.round(held)));
    return json.set("hot", Json.texts(List.copyOf(spread.hot())));
  }

  private static String question(Projection answer) {
    WhatIf question = answer.question();
    String shards = names(answer.named());
    if (question instanceof WhatIf.Shards count) {
      return count.change() > 0
          ? "Suppose that the cluster gains " + Figures.plural(count.change(), "shard") + '.'
          : "Suppose that the cluster loses " + shards + ", with the least data.";
    }
    String tenant = KeyValues.shown().text(((WhatIf.OfTenant) question).tenant());
    if (question instanceof WhatIf.Grows grows) {
      return "Suppose that %s has %s times its writes and its data."
          .formatted(tenant, Figures.amount(grows.factor()));
    }
    return question instanceof WhatIf.Arrives arrives
        ? "Suppose that %s arrives with %s and %s. It lands on %s."
            .formatted(
                tenant, Figures.rate(arrives.writes()), Figures.bytes(arrives.bytes()), shards)
        : "Suppose that %s gets %s to itself.".formatted(tenant, shards);
  }

  private static String verdict(Projection answer) {
    Projection.Spread planned = answer.planned();
    return "Once the balancer has settled, "
        + verdict(answer.then())
        + (planned == null ? "" : " With the plan below, " + verdict(planned));
  }

  private static String verdict(Projection.Spread spread) {
    Map.Entry<String, Double> busiest =
        Collections.max(spread.writes().entrySet(), Map.Entry.comparingByValue());
    return "the busiest is %s at %s, and %s would be hot in writes."
        .formatted(
            busiest.getKey(),
            Figures.rate(busiest.getValue()),
            spread.hot().isEmpty() ? "no shard" : names(List.copyOf(spread.hot())));
  }

  private static String caveat(Projection.Caveat caveat, WhatIf question) {
    return switch (caveat) {
      case NOT_KNOWN -> "The data of %s has not been sampled, so that is left where it is.";
      case FEW_WRITES ->
          "Too few writes to %s have been sampled, so those are taken to follow its data.";
      case BALANCER_OFF -> "The balancer does not move %s, so that stays where it is.";
      case NOT_DRAINED ->
          "Some of %s is still on a shard that is to go, so removeShard would not end until you"
              + " have moved it. An unsharded collection, a zone or a value that is too large to"
              + " move can be the reason.";
      case ZONED ->
          question instanceof WhatIf.Isolated
              ? "There is no plan for %s, since it has zones already. Change those by hand."
              : "The new shards are in no zone, so they get none of the zoned ranges of %s.";
      case TOO_LARGE -> "In %s, the tenant would be one key value that is too large to move.";
      case UNKNOWN_BOUNDS ->
          "In %s, its values of the key's second field are not known. Its writes are taken to go to"
              + " one place, as under a date or an ObjectId.";
      case OTHER_KEY ->
          "The key of %s starts with another field, so that stays on the tenant's shards too. So do"
              + " unsharded collections.";
    };
  }

  private static String names(List<String> all) {
    return String.join(", ", all.stream().sorted(Names.NATURAL).limit(MAX_NAMED).toList())
        + (all.size() > MAX_NAMED ? " and " + (all.size() - MAX_NAMED) + " more" : "");
  }
}
