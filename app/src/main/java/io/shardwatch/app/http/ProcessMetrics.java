package io.shardwatch.app.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.streams.KafkaStreams;

/** The JVM's and Kafka Streams' own metrics. */
final class ProcessMetrics implements AutoCloseable {

  /** Kafka has hundreds, many of them for each partition. These are for each thread or client. */
  private static final Pattern WANTED =
      Pattern.compile(
          "jvm.*|process\\.(cpu\\.usage|start\\.time)"
              + "|kafka\\.stream\\.(alive\\.stream\\.threads|failed\\.stream\\.threads|thread\\.(process\\.total|commit\\.total|process\\.ratio|commit\\.ratio|poll\\.ratio|punctuate\\.ratio))"
              + "|kafka\\.consumer\\.fetch\\.manager\\.records\\.lag\\.max");

  private final MeterRegistry registry;
  private final JvmGcMetrics collections = new JvmGcMetrics();

  ProcessMetrics(MeterRegistry registry) {
    this.registry = registry;
    registry
        .config()
        .meterFilter(
            MeterFilter.denyUnless(
                id -> WANTED.matcher(id.getName()).matches() && id.getTag("partition") == null));
    List.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            collections)
        .forEach(binder -> binder.bindTo(registry));
  }

  AutoCloseable follow(KafkaStreams streams) {
    var metrics = new KafkaStreamsMetrics(streams);
    metrics.bindTo(registry);
    return metrics;
  }

  @Override
  public void close() {
    collections.close();
  }
}
