package io.shardwatch.app.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.report.ReviewText;
import io.shardwatch.explain.PlanText;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Firing alerts, with the one plan that they all carry.
 *
 * @param plan null while they wait for one
 */
public record AlertGroup(List<AlertCard> alerts, @Nullable PlanCard plan) {

  static List<AlertGroup> of(Health health, Predicate<Alert> wanted, ReviewDesk desk) {
    Times times = Times.of(health);
    Map<String, List<Alert>> byPlan =
        health.firing().stream()
            .filter(wanted)
            .collect(
                Collectors.groupingBy(
                    alert -> alert.advice() == null ? "" : alert.advice().plan().id(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<AlertGroup> groups = new ArrayList<>();
    for (List<Alert> alerts : byPlan.values()) {
      Advice advice = alerts.get(0).advice();
      groups.add(
          new AlertGroup(
              alerts.stream().map(alert -> AlertCard.of(alert, times)).toList(),
              advice == null
                  ? null
                  : PlanCard.standing(
                      new PlanText(advice, alerts.get(0).finding().symptom().shard()),
                      Lookup.statusIn(health),
                      times,
                      blockerOf(advice, desk))));
    }
    return groups;
  }

  /**
   * Only the review checks disk space and the oplog, and nobody should paste a script without that.
   */
  private static String blockerOf(Advice advice, ReviewDesk desk) {
    Plan plan = advice.plan();
    if (plan.steps().isEmpty() || advice.isStarted()) {
      return "";
    }
    JsonNode review = desk.study(plan.namespace(), List.of()).review();
    return review.at("/plan/id").asText().equals(plan.id())
        ? ReviewText.blockersOf(review).orElse("")
        : "Read the review first. On its longer evidence it comes to another plan: "
            + review.path("summary").asText();
  }
}
