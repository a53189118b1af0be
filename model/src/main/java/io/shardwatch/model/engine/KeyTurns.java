package io.shardwatch.model.engine;

import io.shardwatch.model.rules.RuleSettings;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * When each collection's key is profiled. A cluster may have thousands with nothing wrong, so all
 * but the busiest take turns. A rule must hold for a while before it fires, and no turn is further
 * off than that, so a look back at the steps in between keeps every alert on time.
 */
final class KeyTurns {
  /** Their profiles are the ones that people look at, so they are renewed at every step. */
  static final int BUSIEST = 50;

  private final long stepSeconds;
  private final long restSeconds;
  private final Set<String> takingTurns;

  /**
   * @param rates the writes per second of each collection that has any in the key window
   * @param needed whether something waits for each step of a collection, as an alert does
   */
  KeyTurns(RuleSettings settings, Map<String, Double> rates, Predicate<String> needed) {
    stepSeconds = settings.keys().stepSeconds();
    // Within the key window, which must still hold each step when its growth is added.
    long longest =
        Math.min(settings.debounce().holdSeconds(), settings.keys().windowSeconds() - stepSeconds);
    restSeconds = longest - longest % stepSeconds;
    takingTurns =
        rates.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .skip(BUSIEST)
            .map(Map.Entry::getKey)
            .filter(needed.negate())
            .collect(Collectors.toSet());
  }

  /** The turns are spread over the steps. */
  boolean rests(String namespace, long now) {
    return takingTurns.contains(namespace)
        && (now / stepSeconds + namespace.hashCode()) % (restSeconds / stepSeconds + 1) != 0;
  }

  /** How far back the collection's steps may have gone unjudged. */
  long lookBackSeconds(String namespace) {
    return takingTurns.contains(namespace) ? restSeconds : 0;
  }

  long lookBackSeconds() {
    return takingTurns.isEmpty() ? 0 : restSeconds;
  }
}
