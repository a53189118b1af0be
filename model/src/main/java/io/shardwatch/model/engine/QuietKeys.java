package io.shardwatch.model.engine;

import io.shardwatch.model.Limits;
import io.shardwatch.model.rules.RuleSettings;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The collections whose keys need not be profiled at every step. No key rule can fire on so few
 * writes, so their profiles are only shown, and a cluster may have tens of thousands of them.
 */
final class QuietKeys {
  private final RuleSettings settings;
  private final Set<String> quiet;

  /**
   * @param rates the writes per second of each collection that has any in the key window
   * @param alerting those with a key alert, which goes on under lower limits
   */
  QuietKeys(RuleSettings settings, Map<String, Double> rates, Set<String> alerting) {
    this.settings = settings;
    quiet =
        rates.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .skip(Limits.SHOWN_COLLECTIONS)
            .filter(rate -> rate.getValue() < settings.keysOf(rate.getKey()).minRate())
            .map(Map.Entry::getKey)
            .filter(namespace -> !alerting.contains(namespace))
            .collect(Collectors.toSet());
  }

  /** Each has its turn once in a key window, and the turns are spread over its steps. */
  boolean rests(String namespace, long now) {
    long step = settings.keys().stepSeconds();
    long steps = Math.max(1, settings.keys().windowSeconds() / step);
    return quiet.contains(namespace) && (now / step + namespace.hashCode()) % steps != 0;
  }
}
