package io.shardwatch.app.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.Repeater;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.key.BsonBytes;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.routing.CatalogDiff;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.Snapshot;
import io.shardwatch.model.store.RecordFormat;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import io.shardwatch.streams.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.bson.BsonDocument;

/** Plays the part of both connectors for a simulated cluster. */
final class DemoFeed implements AutoCloseable {
  static final int SPEED = 40;
  static final Scope SCOPE =
      new Scope(
          List.of(),
          List.of(),
          Map.of(
              "shop.orders",
              List.of(KeyPattern.parse("{status: 1}"), KeyPattern.parse("{createdAt: 1}"))));
  private static final long SEED = 1;

  private final KafkaProducer<byte[], byte[]> producer;
  private final Topics topics;
  private final long startedMillis = System.currentTimeMillis();
  private final long start;
  private final Simulation simulation;
  private final BsonDocument routing;
  private final CatalogDiff diff = new CatalogDiff();
  private final Repeater repeater;
  private long next;

  /** Starts in the past, so that the scenario ends at about the present. */
  DemoFeed(Scenario scenario, KafkaAccess kafka, Topics topics) {
    this.producer = kafka.writer();
    this.topics = topics;
    start = Slices.startOf(startedMillis / 1000 - scenario.duration().toSeconds());
    next = start;
    simulation = new Simulation(scenario, start, SEED);
    routing = simulation.snapshots().get(0);
    repeater = new Repeater("demo-feed", Duration.ofMillis(200), this::catchUp, producer::close);
  }

  static Scenario shop() throws IOException {
    try (InputStream yaml = requireNonNull(DemoFeed.class.getResourceAsStream("/demo.yaml"))) {
      return Scenario.parse(new String(yaml.readAllBytes(), UTF_8));
    }
  }

  private void catchUp() {
    long now = System.currentTimeMillis();
    long until = Math.min(now / 1000, start + (now - startedMillis) * SPEED / 1000);
    for (CatalogEntry entry :
        diff.next(Snapshot.parse(routing.append("at", ClusterTime.of(until, 0).toTimestamp())))) {
      send(
          new ProducerRecord<>(
              topics.catalog(), entry.key().getBytes(UTF_8), RecordFormat.FIRST.write(entry)));
    }
    for (; next < until; next++) {
      if (next % Slices.SECONDS == 0) {
        simulation
            .pollAt(next)
            .ifPresent(
                poll ->
                    send(
                        new ProducerRecord<>(
                            topics.load(),
                            poll.key().getBytes(UTF_8),
                            RecordFormat.FIRST.write(poll))));
      }
      simulation
          .writesAt(next)
          .forEach(
              write ->
                  send(
                      new ProducerRecord<>(
                          topics.changes(), BsonBytes.of(ChangeEvents.of(write)))));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost write would show as a stale feed.
  private void send(ProducerRecord<byte[], byte[]> record) {
    producer.send(record);
  }

  @Override
  public void close() {
    repeater.close();
  }
}
