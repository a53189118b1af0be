package io.shardwatch.app.http;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Makes a registry hold exactly the series of the latest scrape, so that none outlives its subject.
 */
final class Series {
  private record Id(String name, Tags tags) {}

  private static final class Value {
    private double number;
    private boolean current;
  }

  private record Registered(Meter meter, Value value) {}

  private final MeterRegistry registry;
  private final Map<Id, Registered> registered = new HashMap<>();

  Series(MeterRegistry registry) {
    this.registry = registry;
  }

  void gauge(String name, String help, double number, String... labels) {
    set(
        new Id(name, Tags.of(labels)),
        number,
        value ->
            Gauge.builder(name, value, held -> held.number)
                .description(help)
                .tags(labels)
                .register(registry));
  }

  void flag(String name, String help, boolean on, String... labels) {
    gauge(name, help, on ? 1 : 0, labels);
  }

  void counter(String name, String help, long count, String... labels) {
    set(
        new Id(name, Tags.of(labels)),
        (double) count,
        value ->
            FunctionCounter.builder(name, value, held -> held.number)
                .description(help)
                .tags(labels)
                .register(registry));
  }

  /** Removes what was not set since the last call. */
  void sweep() {
    for (var series = registered.values().iterator(); series.hasNext(); ) {
      Registered next = series.next();
      if (!next.value.current) {
        registry.remove(next.meter);
        series.remove();
      }
      next.value.current = false;
    }
  }

  private void set(Id id, double number, Function<Value, Meter> register) {
    Value value =
        registered.computeIfAbsent(
                id,
                key -> {
                  var fresh = new Value();
                  return new Registered(register.apply(fresh), fresh);
                })
            .value;
    value.number = number;
    value.current = true;
  }
}
