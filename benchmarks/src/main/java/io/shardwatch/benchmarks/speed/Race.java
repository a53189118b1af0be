package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.monitor.RunningTopology;
import io.shardwatch.app.monitor.StatusBoard;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.Topics;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.streams.Feeds;
import io.shardwatch.streams.Links;
import io.shardwatch.streams.MonitorConfig;
import io.shardwatch.streams.MonitorTopology;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.WindowStore;

/** Times topologies over one input, each on one thread and with the monitor's Streams settings. */
record Race(Bench bench, Bench.Input input) {
  static final String ON_ONE_THREAD = "--kafka-option=num.stream.threads=1";
  private static final Map<String, String> ONE_THREAD =
      Map.of(StreamsConfig.NUM_STREAM_THREADS_CONFIG, "1");
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration SCRAPE = Duration.ofMillis(250);

  /** In events per second, like the others. Fails unless the judge ends with every event. */
  double monitor() throws Exception {
    var board = new StatusBoard(Clock.systemUTC(), status -> {});
    try (var topology = start(bench, bench.newMonitor(input.workload()), input.topic(), board)) {
      double rate = rateOf(processedBy(topology.streams()));
      Bench.when(POLL, () -> counted(board) >= input.events());
      if (counted(board) != input.events()) {
        throw new IllegalStateException("counted " + counted(board) + " of " + input.events());
      }
      return rate;
    }
  }

  /**
   * A checkout's {@code run}, from its first event to its last count, and so with Java's warm-up.
   */
  double launched(Path launcher) throws Exception {
    try (Launched run =
        bench.run(launcher, bench.newMonitor(input.workload()), input, "", ON_ONE_THREAD)) {
      run.url();
      double started = Bench.when(SCRAPE, () -> !run.get("/health").contains("starting"));
      return input.events()
          / (Bench.when(SCRAPE, () -> Scraped.counted(run) == input.events()) - started);
    }
  }

  /** Reads each record, and does nothing with it. */
  double empty() throws Exception {
    var builder = new StreamsBuilder();
    source(builder).foreach((key, value) -> {});
    try (KafkaStreams streams = start(builder)) {
      return rateOf(processedBy(streams));
    }
  }

  /** The usual way to count by key. It borrows the monitor's decoder, and routes nothing. */
  double groupBy() throws Exception {
    var builder = new StreamsBuilder();
    var counted = new AtomicLong();
    source(builder)
        .map(
            (key, value) -> {
              var write = (FeedRecord.Write) FeedDecoder.decode(key, value);
              return KeyValue.pair(write, write.time().seconds());
            })
        .groupBy(
            (write, second) ->
                write.namespace() + write.documentKey().getInt64("account").getValue(),
            Grouped.with("by-key", Serdes.String(), Serdes.Long()))
        .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMinutes(5), Duration.ofMinutes(1)))
        .aggregate(
            () -> 0L,
            (key, second, count) -> {
              counted.incrementAndGet();
              return count + 1;
            },
            Materialized.<String, Long, WindowStore<Bytes, byte[]>>as("counts")
                .withKeySerde(Serdes.String())
                .withValueSerde(Serdes.Long()));
    try (KafkaStreams streams = start(builder)) {
      LongSupplier processed = processedBy(streams);
      double started = Bench.when(POLL, () -> processed.getAsLong() > 0);
      return input.events() / (Bench.when(POLL, () -> counted.get() >= input.events()) - started);
    }
  }

  static RunningTopology start(Bench bench, Topics topics, String input, StatusBoard board)
      throws Exception {
    var config =
        new MonitorConfig(
            topics,
            Feeds.supervised(List.of(input)),
            Scope.ALL,
            RuleSettings.DEFAULT,
            new Links("http://localhost"),
            Duration.ofDays(7));
    return new RunningTopology(
        bench.kafka().with(ONE_THREAD), config, bench.directory().resolve("streams"), board);
  }

  static long counted(StatusBoard board) {
    Status status = board.health().status();
    return status == null ? 0 : status.events().counted();
  }

  private KStream<byte[], byte[]> source(StreamsBuilder builder) {
    return builder.stream(input.topic(), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()));
  }

  private KafkaStreams start(StreamsBuilder builder) throws Exception {
    Map<String, Object> settings =
        new HashMap<>(MonitorTopology.streamsSettings(new Topics("other-" + UUID.randomUUID())));
    settings.put(StreamsConfig.STATE_DIR_CONFIG, bench.directory().resolve("streams").toString());
    settings.putAll(bench.kafka().with(ONE_THREAD).settings());
    var streams = new KafkaStreams(builder.build(), new StreamsConfig(settings));
    streams.start();
    return streams;
  }

  /** From the first record to the last, so that joining the group counts for nobody. */
  private double rateOf(LongSupplier processed) {
    double started = Bench.when(POLL, () -> processed.getAsLong() > 0);
    long before = processed.getAsLong();
    return (input.events() - before)
        / (Bench.when(POLL, () -> processed.getAsLong() >= input.events()) - started);
  }

  private static LongSupplier processedBy(KafkaStreams streams) {
    Metric total =
        streams.metrics().values().stream()
            .filter(
                metric ->
                    metric.metricName().name().equals("process-total")
                        && metric.metricName().group().equals("stream-thread-metrics"))
            .findFirst()
            .orElseThrow();
    return () -> ((Number) total.metricValue()).longValue();
  }
}
