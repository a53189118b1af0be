package io.shardwatch.model.rules;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.RouterLoad;
import io.shardwatch.model.facts.load.Routers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A mongos is near its limit of connections, or takes far more than the others. */
public final class RouterRule {
  private static final double NEAR_THE_LIMIT = 0.8;
  private static final double CRITICAL = 0.95;

  /** Drivers prefer near and idle routers, so these are less even than shards. */
  private static final double FAR_MORE = 3;

  /** With less, a router is not busy however idle the others are. */
  private static final double MIN_CONNECTIONS = 500;

  private static final double MIN_OPERATIONS = 500;

  private RouterRule() {}

  public static List<Observation> observe(
      ClusterFacts facts, RuleSettings settings, Map<AlertKey, PriorAlert> priors) {
    Routers routers = facts.load().polled().routers();
    Map<AlertKey, Observation> observed = new LinkedHashMap<>();
    for (AlertKey key : priors.keySet()) {
      if (key.kind() == AlertKind.ROUTER_OVERLOAD) {
        // One that is full may refuse the poll too, but goes on reporting to the config servers.
        boolean gone = !routers.watched().isEmpty() && !routers.unwatched().contains(key.subject());
        observed.put(
            key,
            gone
                ? new Observation.Lapses(key, Verdict.Not.CLEAR, new Measure.Over(), Map.of())
                : Observation.unknown(key));
      }
    }
    for (RouterLoad router : routers.watched()) {
      var key = new AlertKey(AlertKind.ROUTER_OVERLOAD, router.host());
      Symptom.BusyRouter worst = worstOf(router, routers);
      boolean critical = router.connections() >= CRITICAL * router.connectionLimit();
      var finding =
          new Finding(
              critical ? Severity.CRITICAL : Severity.WARNING,
              critical ? besideItsLimit(router) : worst,
              null);
      observed.put(
          key,
          worst.load()
                  >= worst.limit() * priors.getOrDefault(key, PriorAlert.NONE).strictness().scale()
              ? Observation.of(
                  new Observation.Holds(finding, false, Map.of()), settings, facts.now())
              : new Observation.Lapses(key, Verdict.Not.CLEAR, new Measure.Whole(worst), Map.of()));
    }
    return List.copyOf(observed.values());
  }

  private static Symptom.BusyRouter worstOf(RouterLoad router, Routers routers) {
    List<RouterLoad> others =
        routers.watched().stream().filter(other -> !other.equals(router)).toList();
    List<Symptom.BusyRouter> all = new ArrayList<>(List.of(besideItsLimit(router)));
    others.stream()
        .mapToDouble(RouterLoad::connections)
        .average()
        .ifPresent(
            peers ->
                all.add(
                    new Symptom.BusyRouter(
                        router, false, Math.max(MIN_CONNECTIONS, FAR_MORE * peers), peers)));
    others.stream()
        .flatMap(other -> Stream.ofNullable(other.operations()))
        .mapToDouble(Double::doubleValue)
        .average()
        .ifPresent(
            peers ->
                all.add(
                    new Symptom.BusyRouter(
                        router, true, Math.max(MIN_OPERATIONS, FAR_MORE * peers), peers)));
    return Collections.max(all, Comparator.comparingDouble(one -> one.load() / one.limit()));
  }

  private static Symptom.BusyRouter besideItsLimit(RouterLoad router) {
    return new Symptom.BusyRouter(router, false, NEAR_THE_LIMIT * router.connectionLimit(), null);
  }
}
