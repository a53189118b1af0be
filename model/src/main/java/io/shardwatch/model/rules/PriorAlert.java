package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.Metric;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need to know of an alert from the slice before.
 *
 * @param firing its latest finding; null unless it is firing
 * @param heldSince since when its rule has held in each metric, without a break
 */
public record PriorAlert(
    Strictness strictness, @Nullable Finding firing, Map<Metric, Long> heldSince) {
  public static final PriorAlert NONE = new PriorAlert(Strictness.TO_FIRE, null, Map.of());

  Metric metric() {
    return firing == null ? Metric.WRITES : firing.metric();
  }
}
