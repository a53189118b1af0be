package io.shardwatch.model.alert;

import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.PriorAlert;
import io.shardwatch.model.rules.recurrence.Spell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A cluster's alerts at the end of a slice.
 *
 * @param tracked by their key, as text
 * @param spells by shard
 */
public record AlertSet(Map<String, TrackedAlert> tracked, Map<String, SpellHistory> spells) {
  public static final AlertSet NONE = new AlertSet(Map.of(), Map.of());

  public Map<AlertKey, PriorAlert> asPriors(Debounce debounce) {
    Map<AlertKey, PriorAlert> priors = new LinkedHashMap<>();
    tracked.values().forEach(alert -> priors.put(alert.key(), alert.asPrior(debounce)));
    return priors;
  }

  /** With their latest numbers and their plans, the most severe first. */
  public List<Alert> firing(PlanSet plans) {
    return firings()
        .map(firing -> firing.toAlert().with(plans.adviceOn(firing.finding()), null))
        .sorted(Alert.MOST_SEVERE_FIRST)
        .toList();
  }

  /** Of those that are firing. */
  public List<Finding> findings() {
    return firings().map(Firing::finding).toList();
  }

  /** The collections that have an alert, or have heated a shard since that second. */
  public Set<String> collectionsBlamedSince(long second) {
    return Stream.concat(
            findings().stream().map(Finding::namespace),
            spells.values().stream()
                .flatMap(history -> history.spells().stream())
                .filter(spell -> spell.until() >= second)
                .map(Spell::namespace))
        .collect(Collectors.toSet());
  }

  private Stream<Firing> firings() {
    return tracked.values().stream().flatMap(alert -> Stream.ofNullable(alert.firing()));
  }
}
