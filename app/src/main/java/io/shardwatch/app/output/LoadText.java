package io.shardwatch.app.output;

import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The metrics other than writes, in few words. */
final class LoadText {
  private LoadText() {}

  /** For each, the shard that has the most. */
  static String busiest(Load load) {
    return Stream.of(Metric.WRITE_BYTES, Metric.READS, Metric.BUSY_TIME)
        .map(metric -> busiest(load, metric))
        .collect(Collectors.joining(", "));
  }

  private static String busiest(Load load, Metric metric) {
    Map<String, Double> rates = load.byShard(metric);
    String name = Labels.of(metric).replace('_', ' ');
    if (rates.isEmpty()) {
      return name + " unknown";
    }
    Map.Entry<String, Double> most =
        Collections.max(rates.entrySet(), Map.Entry.comparingByValue());
    int unknown = load.shards().size() - rates.size();
    return (most.getValue() == 0
            ? "no " + name
            : "most " + name + ' ' + most.getKey() + ' ' + amount(metric, most.getValue()))
        + (unknown == 0 ? "" : " (" + Figures.plural(unknown, "shard") + " unknown)");
  }

  private static String amount(Metric metric, double rate) {
    return switch (metric) {
      case WRITES, READS -> Figures.amount(rate) + "/s";
      case WRITE_BYTES -> Figures.bytes(rate) + "/s";
      case BUSY_TIME -> Figures.busyTime(rate);
    };
  }
}
