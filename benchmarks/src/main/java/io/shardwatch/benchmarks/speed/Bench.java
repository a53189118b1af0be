package io.shardwatch.benchmarks.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.app.files.Recording;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.simulation.ChangeEvents;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A broker and a directory, for one part of the benchmark. */
final class Bench implements AutoCloseable {
  /** A topic that has been filled. */
  record Input(String topic, Workload workload, long events) {}

  static final Path OURS = Cli.ROOT.resolve("shardwatch");
  static final long START = 1_800_000_000;
  private static final Duration PATIENCE = Duration.ofMinutes(15);

  private final Path directory = Files.createTempDirectory("shardwatch-speed");
  private final PrintWriter progress;
  private @Nullable EmbeddedBroker broker;
  private int monitors;

  Bench(PrintWriter progress) throws IOException {
    this.progress = progress;
  }

  Path directory() {
    return directory;
  }

  KafkaAccess kafka() throws Exception {
    if (broker == null) {
      // An input is read many times, so none of it may expire.
      broker = new EmbeddedBroker(directory.resolve("kafka"), Map.of("log.retention.bytes", "-1"));
    }
    return broker.access();
  }

  /** Compresses as the worker in {@code watch} does. */
  KafkaProducer<byte[], byte[]> producer() throws Exception {
    return kafka().with(EmbeddedConnect.PRODUCER).writer();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every trial checks its count.
  Input fill(String topic, Workload workload, long events) throws Exception {
    note(Figure.text("Writing %,d events to %s", events, topic));
    Kafkas.createTopic(kafka(), topic, 1);
    try (var producer = producer()) {
      for (long i = 0; i < events; i++) {
        producer.send(workload.event(topic, START, i));
      }
    }
    return new Input(topic, workload, events);
  }

  /** Returns the recording's folder. */
  Path record(Workload workload, long events) throws IOException {
    note(Figure.text("Recording %,d events over %,d collections", events, workload.collections()));
    Path folder = directory.resolve("collections-" + workload.collections());
    try (var recording = new Recording(folder)) {
      recording.addSnapshot(workload.routing(ClusterTime.of(START, 0)));
      for (long i = 0; i < events; i++) {
        recording.addEvent(ChangeEvents.of(workload.write(START, i)));
      }
    }
    return folder;
  }

  /** The topics of a monitor that has no state yet, with a catalog that holds for ever. */
  Topics newMonitor(Workload workload) throws Exception {
    var topics = new Topics("speed" + monitors++);
    TopicSetup.ensure(kafka(), topics, List.of());
    Kafkas.publish(
        kafka(),
        topics,
        new CatalogDiff().next(workload.snapshot(Kafkas.FOR_EVER, workload.chunkMaps())));
    return topics;
  }

  /** Gives a monitor a poll for each slice of the input. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for them.
  void addPolls(Topics monitor, Input input) throws Exception {
    try (var producer = producer()) {
      for (long second = 0;
          second <= input.events / input.workload.rate();
          second += Slices.SECONDS) {
        LoadPoll poll = input.workload.poll(START + second);
        producer.send(
            new ProducerRecord<>(
                monitor.load(), poll.key().getBytes(UTF_8), RecordFormat.FIRST.write(poll)));
      }
    }
  }

  /** The {@code run} command, in a process of its own. */
  Launched run(Path launcher, Topics monitor, Input input, String javaOptions, String... more)
      throws Exception {
    String cluster = monitor.cluster();
    Stream<String> args =
        Stream.of(
            "run",
            "--kafka=" + kafka().servers(),
            "--cluster=" + cluster,
            "--data-dir=" + cluster,
            "--topics=" + input.topic,
            "--port=0");
    return new Launched(
        launcher,
        directory,
        Map.of("JAVA_OPTS", javaOptions),
        Stream.concat(args, Stream.of(more)).toArray());
  }

  Launched launch(String javaOptions, Object... args) throws IOException {
    return new Launched(OURS, directory, Map.of("JAVA_OPTS", javaOptions), args);
  }

  /** Returns the time at which the condition first held, in seconds. */
  static double when(Duration every, Callable<Boolean> condition) {
    Awaitility.await().pollInSameThread().pollInterval(every).atMost(PATIENCE).until(condition);
    return now();
  }

  static double now() {
    return System.nanoTime() / 1e9;
  }

  void note(String line) {
    progress.println(line);
  }

  @Override
  public void close() throws IOException {
    if (broker != null) {
      broker.close();
    }
    PathUtils.deleteDirectory(directory);
  }
}
