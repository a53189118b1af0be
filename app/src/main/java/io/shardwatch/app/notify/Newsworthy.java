package io.shardwatch.app.notify;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.rules.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets an alert's change through only if a person would act differently for it. A firing and a
 * resolution always are news, since a receiver opens and closes its tickets by them. After a
 * restart, each first change counts as news.
 */
final class Newsworthy {

  /** What has been sent of an alert that is firing; null while it is below the least severity. */
  private record Told(String incident, @Nullable Severity severity) {}

  private final Severity least;
  private final Map<String, Told> alerts = new HashMap<>();

  /** By incident, the plans that it has told of. */
  private final Map<String, Set<String>> plans = new HashMap<>();

  Newsworthy(Severity least) {
    this.least = least;
  }

  /**
   * @param alert in its public JSON. Each change is given once, in order
   */
  boolean admits(JsonNode alert) {
    String id = alert.path("id").asText();
    String incident = alert.path("incident").asText();
    Told before = alerts.remove(id);
    if (alert.path("state").asText().equals("resolved")) {
      if (alerts.values().stream().noneMatch(other -> other.incident.equals(incident))) {
        plans.remove(incident);
      }
      return before == null || before.severity != null;
    }
    Severity severity =
        Stream.of(Severity.values())
            .filter(one -> Labels.of(one).equals(alert.path("severity").asText()))
            .findFirst()
            .orElse(Severity.CRITICAL);
    Severity told = before == null ? null : before.severity;
    boolean worse =
        severity.compareTo(least) >= 0 && (told == null || severity.compareTo(told) > 0);
    alerts.put(id, new Told(incident, worse ? severity : told));
    // Other bounds for the same cure change nothing, as the script is fetched when it is run.
    String plan = alert.path("namespace").asText() + ' ' + alert.at("/plan/cure").asText();
    boolean newPlan =
        (worse || told != null)
            && alert.has("plan")
            && plans.computeIfAbsent(incident, any -> new HashSet<>()).add(plan);
    return worse || newPlan;
  }
}
