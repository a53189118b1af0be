package io.shardwatch.model.facts.load;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;

/** Load by metric and shard. A shard is absent from a metric that is unknown for it. */
public record LoadTable(Map<Metric, Rates> byMetric) {
  public static final LoadTable UNKNOWN = new LoadTable(Map.of());

  public static LoadTable of(Function<Metric, Rates> rates) {
    Map<Metric, Rates> byMetric = new EnumMap<>(Metric.class);
    for (Metric metric : Metric.values()) {
      byMetric.put(metric, rates.apply(metric));
    }
    return new LoadTable(byMetric);
  }

  public Rates in(Metric metric) {
    return byMetric.getOrDefault(metric, Rates.NONE);
  }
}
