package io.shardwatch.app.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Topics;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.simulation.Story;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Plays the part of both connectors for a story. It goes as fast as the broker and the monitor
 * follow, and never past the present.
 */
final class DemoFeed {
  static final Map<String, String> PRODUCER = producerSettings();

  /** Between two rounds. */
  static final Duration PAUSE = Duration.ofMillis(100);

  /** With the pause, this keeps a fast machine slow enough to watch. */
  private static final int SECONDS_PER_ROUND = 10;

  private final Story story;
  private final Producer<byte[], byte[]> producer;
  private final Topics topics;
  private final Supplier<@Nullable Status> monitor;
  private final InstantSource clock;
  private final Consumer<String> notes;
  private final DemoNarrator narrator;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private long writesSent;
  private boolean live;

  /**
   * @param monitor gives its latest status, or null while it starts
   */
  DemoFeed(
      Story story,
      Producer<byte[], byte[]> producer,
      Topics topics,
      Supplier<@Nullable Status> monitor,
      InstantSource clock,
      Consumer<String> notes) {
    this.story = story;
    this.producer = producer;
    this.topics = topics;
    this.monitor = monitor;
    this.clock = clock;
    this.notes = notes;
    narrator = new DemoNarrator(notes);
  }

  /** Plays one round, and returns when the broker has all of it. */
  void playOn() {
    if (failure.get() != null) {
      return;
    }
    Status status = monitor.get();
    long judged = status == null ? 0 : status.time();
    narrator.tellUntil(judged);
    long present = clock.instant().getEpochSecond();
    long until = Math.min(present, story.time() + SECONDS_PER_ROUND);
    List<FeedRecord.Write> writes = new ArrayList<>();
    while (story.time() < until && story.canGoOn(judged)) {
      Story.Second second = story.next(() -> status == null ? List.of() : status.firing());
      sendReadings(second);
      writes.addAll(second.writes());
      narrator.remember(second.acts());
    }
    // The judge waits for no poll or sample, so those must be there before the writes.
    producer.flush();
    writes.forEach(
        write ->
            send(new ProducerRecord<>(topics.changes(), BsonBytes.of(ChangeEvents.of(write)))));
    producer.flush();
    writesSent += writes.size();
    report(present);
  }

  /** What is unsent by now is no longer wanted, and its retries have no limit. */
  void close() {
    producer.close(Duration.ZERO);
  }

  private void report(long present) {
    Exception lost = failure.get();
    if (lost != null) {
      // To go on would show the loss as a fall in load.
      notes.accept(
          "The simulation has stopped, since Kafka refused a record: " + lost.getMessage());
    } else if (!live && story.time() >= present) {
      live = true;
      notes.accept(
          "The shop is live from here on, after "
              + Figures.count((double) writesSent)
              + " writes.");
    }
  }

  private void sendReadings(Story.Second second) {
    second.samples().forEach(sample -> send(topics.samples(), sample.namespace(), sample));
    second.polls().forEach(poll -> send(topics.load(), poll.key(), poll));
    second.entries().forEach(entry -> send(topics.catalog(), entry.key(), entry));
  }

  private void send(String topic, String key, Object value) {
    send(new ProducerRecord<>(topic, key.getBytes(UTF_8), RecordFormat.FIRST.write(value)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  private void send(ProducerRecord<byte[], byte[]> record) {
    producer.send(record, (where, refusal) -> failure.compareAndSet(null, refusal));
  }

  /** As Connect sets up a connector's producer, which waits for a slow broker without a limit. */
  private static Map<String, String> producerSettings() {
    Map<String, String> settings = new HashMap<>(EmbeddedConnect.PRODUCER);
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, Long.toString(Long.MAX_VALUE));
    settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.toString(Integer.MAX_VALUE));
    settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");
    return Map.copyOf(settings);
  }
}
