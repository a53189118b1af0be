package io.shardwatch.model.rules;

import io.shardwatch.model.facts.load.Metric;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one rule sees of one subject in one slice. */
public sealed interface Observation {
  AlertKey key();

  /** Since when the rule has held in each metric, without a break. */
  Map<Metric, Long> heldSince();

  /**
   * @param fading whether the shard is still hot, but on its way down
   */
  record Holds(Finding finding, boolean fading, Map<Metric, Long> heldSince)
      implements Observation {
    @Override
    public AlertKey key() {
      return finding.key();
    }
  }

  /**
   * @param measure the present numbers for a firing alert; null where they are not known
   */
  record Lapses(
      AlertKey key, Verdict.Not why, @Nullable Measure measure, Map<Metric, Long> heldSince)
      implements Observation {}

  static Observation unknown(AlertKey key) {
    return new Lapses(key, Verdict.Not.UNKNOWN, null, Map.of());
  }

  /** A finding that the settings mute counts as over. */
  static Observation of(Holds holds, RuleSettings settings, long now) {
    Finding finding = holds.finding;
    return settings.mutes(finding, now)
        ? new Lapses(holds.key(), Verdict.Not.MUTED, Measure.of(finding.symptom()), holds.heldSince)
        : holds;
  }

  /** The shards that are still hot, but on their way down. */
  static Set<String> fadingIn(List<Observation> observed) {
    return observed.stream()
        .filter(seen -> seen instanceof Holds holds && holds.fading)
        .map(seen -> seen.key().subject())
        .collect(Collectors.toSet());
  }
}
