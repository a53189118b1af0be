package io.shardwatch.app.console;

import static java.util.Objects.requireNonNull;

import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.MetricText;
import io.shardwatch.explain.PlanText;
import io.shardwatch.explain.Script;
import io.shardwatch.explain.StepText;
import io.shardwatch.model.Names;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.plan.Remedy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * One plan, and what it should do to each shard.
 *
 * @param blocker why it must wait; empty if nothing is known against it
 * @param beforeAt the time of the figures that it starts from; empty where that is not known
 * @param nowAt the time of the rows' measured figures; empty without any
 * @param omitted how many shards are not among the rows
 * @param script empty where there is none, or none that should still be pasted
 * @param review the page with its change plan; empty where there is none
 */
public record PlanCard(
    String id,
    String namespace,
    PlanState progress,
    String blocker,
    List<String> sentences,
    List<String> steps,
    List<String> risks,
    String undo,
    String metric,
    boolean isPast,
    String beforeAt,
    String nowAt,
    List<Row> rows,
    int omitted,
    String script,
    String review) {

  private static final int MAX_ROWS = 8;

  /** One shard. */
  public record Row(String shard, Bar before, Bar predicted, Bar now) {}

  static PlanCard standing(PlanText text, Status status, Times times, String blocker) {
    Map<String, Double> now = new HashMap<>();
    for (Status.ShardRate shard : status.shards()) {
      Optional.ofNullable(shard.readings().get(text.advice().plan().metric()))
          .ifPresent(reading -> now.put(shard.shard(), reading.rate()));
    }
    return of(text, times, now, times.second(status.time()), false, blocker);
  }

  /** Of an incident that is over. Its script is kept only for undoing it. */
  static PlanCard past(Advice advice, Alert lead, Times times) {
    Map<String, Double> measured = requireNonNull(lead.outcome()).measuredByShard();
    return of(
        new PlanText(advice, lead.finding().symptom().shard()),
        times,
        measured,
        measured.isEmpty() ? "" : times.second(lead.at()),
        true,
        "");
  }

  private static PlanCard of(
      PlanText text,
      Times times,
      Map<String, Double> now,
      String nowAt,
      boolean past,
      String blocker) {
    Advice advice = text.advice();
    Plan plan = advice.plan();
    Effect.Prediction load = plan.prediction();
    // An earlier release predicted only the load after all plans.
    Map<String, Double> predicted = load.alone().isEmpty() ? load.together() : load.alone();
    boolean acts = !plan.steps().isEmpty();
    List<String> sentences = new ArrayList<>(List.of(text.action()));
    sentences.addAll(text.effect());
    if (!past) {
      text.progress().ifPresent(sentences::add);
      sentences.addAll(text.turns());
    }
    List<String> shards =
        acts || plan.cure() == Remedy.WAIT_FOR_BALANCER
            ? mostChangedFirst(load.before(), predicted)
            : List.of();
    double highest =
        Stream.of(load.before(), predicted, now)
            .flatMap(rates -> rates.values().stream())
            .max(Double::compare)
            .orElse(0.0);
    DoubleFunction<String> amount = new MetricText(plan.metric())::amount;
    boolean offered =
        past
            ? advice.isStarted() && Script.canUndo(plan)
            : advice.progress() != PlanState.ABANDONED;
    return new PlanCard(
        plan.id(),
        plan.namespace(),
        advice.progress(),
        blocker,
        sentences,
        new StepText(plan).sentences(),
        text.risks(),
        text.undo(),
        Words.of(plan.metric()),
        past,
        plan.effect().asOf() == 0 ? "" : times.second(plan.effect().asOf()),
        nowAt,
        shards.stream()
            .limit(MAX_ROWS)
            .sorted(Names.NATURAL)
            .map(
                shard ->
                    new Row(
                        shard,
                        Bar.of(load.before().get(shard), highest, amount),
                        Bar.of(predicted.get(shard), highest, amount),
                        Bar.of(now.get(shard), highest, amount)))
            .toList(),
        Math.max(0, shards.size() - MAX_ROWS),
        offered ? String.join("\n", Script.of(plan, KeyValues.shown())) : "",
        acts && !past ? Address.ofCollection(plan.namespace()).href() + "#review" : "");
  }

  /**
   * Whether its script is the thing to run now. One that is running or done must not invite a
   * second paste.
   */
  public boolean isDue() {
    return !isPast && (progress == PlanState.NOT_STARTED || progress == PlanState.STALLED);
  }

  public boolean canBeGivenUp() {
    return !isPast && (progress == PlanState.UNDER_WAY || progress == PlanState.STALLED);
  }

  public String file() {
    return new Address("api/plan", Map.of("ns", namespace)).href();
  }

  private static List<String> mostChangedFirst(
      Map<String, Double> before, Map<String, Double> predicted) {
    ToDoubleFunction<String> change =
        shard -> Math.abs(before.getOrDefault(shard, 0.0) - predicted.getOrDefault(shard, 0.0));
    return predicted.keySet().stream()
        .sorted(Comparator.comparingDouble(change).reversed())
        .toList();
  }
}
