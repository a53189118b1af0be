package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.explain.PlanText;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.plan.Advice;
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
                      advice.plan().steps().isEmpty() || advice.isStarted()
                          ? ""
                          : desk.blockerOf(advice.plan()))));
    }
    return groups;
  }
}
