package io.shardwatch.app.http;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The series of one scrape. They are forgotten once collected, so that none outlives its subject,
 * and the tens of thousands of a large cluster take no heap between scrapes.
 */
final class Series implements MultiCollector {
  private static final String COUNTER_SUFFIX = "_total";

  private record Family(String help, Map<Labels, Double> values) {}

  private final Map<String, Family> families = new HashMap<>();
  private final String cluster;

  Series(String cluster) {
    this.cluster = cluster;
  }

  /**
   * @param labels names and values in turn
   */
  void gauge(String name, String help, double number, String... labels) {
    String[] all = Arrays.copyOf(labels, labels.length + 2);
    all[labels.length] = "cluster";
    all[labels.length + 1] = cluster;
    families
        .computeIfAbsent(name, any -> new Family(help, new LinkedHashMap<>()))
        .values
        .put(Labels.of(all), number);
  }

  void flag(String name, String help, boolean on, String... labels) {
    gauge(name, help, on ? 1 : 0, labels);
  }

  /** The name must end in {@code _total}, which is what marks it as a counter. */
  void counter(String name, String help, long count, String... labels) {
    gauge(name, help, (double) count, labels);
  }

  @Override
  public MetricSnapshots collect() {
    List<MetricSnapshot> all = new ArrayList<>();
    families.forEach(
        (name, family) ->
            all.add(
                name.endsWith(COUNTER_SUFFIX) ? counterOf(name, family) : gaugeOf(name, family)));
    families.clear();
    return new MetricSnapshots(all);
  }

  private static MetricSnapshot counterOf(String name, Family family) {
    CounterSnapshot.Builder counter =
        CounterSnapshot.builder()
            .name(name.substring(0, name.length() - COUNTER_SUFFIX.length()))
            .help(family.help);
    family.values.forEach(
        (labels, count) ->
            counter.dataPoint(
                CounterSnapshot.CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(count)
                    .build()));
    return counter.build();
  }

  private static MetricSnapshot gaugeOf(String name, Family family) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(family.help);
    family.values.forEach(
        (labels, number) ->
            gauge.dataPoint(
                GaugeSnapshot.GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(number)
                    .build()));
    return gauge.build();
  }
}
