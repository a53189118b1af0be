package io.shardwatch.app.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Statuses;
import io.shardwatch.model.Topics;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Story;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class DemoFeedTest {
  private static final long START = 1_800_000_000;
  private static final long PRESENT = START + 500;
  private static final Topics TOPICS = new Topics("demo");
  private static final Scenario SCENARIO =
      Scenario.parse("{shards: 2, duration: 1m, collections: [{name: a.b, writes: [{rate: 20}]}]}");

  private final List<String> notes = new ArrayList<>();
  private boolean refusing;
  private Status status;

  /** Nothing is acknowledged unless the feed waits for it. */
  private final MockProducer<byte[], byte[]> producer =
      new MockProducer<>(false, null, new ByteArraySerializer(), new ByteArraySerializer()) {
        @Override
        public synchronized void flush() {
          if (refusing) {
            errorNext(new TimeoutException("expired"));
          }
          super.flush();
        }
      };

  private final DemoFeed feed =
      new DemoFeed(
          new Story(SCENARIO, START, 1),
          producer,
          TOPICS,
          () -> status,
          InstantSource.fixed(Instant.ofEpochSecond(PRESENT)),
          notes::add);

  @Test
  void noRecordIsLeftWaitingInTheProducerWhereItCouldExpire() {
    feed.playOn();

    assertThat(lastSecondSent()).isEqualTo(START + 9);
    assertThat(producer.flushed()).isTrue();
  }

  @Test
  void aRefusedRecordStopsTheFeedAndIsReported() {
    refusing = true;
    playForLong();

    assertThat(lastSecondSent()).isEqualTo(START + 9);
    assertThat(notes).singleElement().asString().contains("has stopped", "expired");
  }

  @Test
  void itWaitsForTheMonitorAndThenForThePresent() {
    playForLong();
    assertThat(lastSecondSent()).isEqualTo(START + 299);

    status = Statuses.at(START + 100);
    playForLong();
    assertThat(lastSecondSent()).isEqualTo(START + 399);
    assertThat(notes).isEmpty();

    status = Statuses.at(START + 390);
    playForLong();
    assertThat(lastSecondSent()).isEqualTo(PRESENT - 1);
    assertThat(notes).singleElement().asString().contains("live");
  }

  private void playForLong() {
    for (int round = 0; round < 100; round++) {
      feed.playOn();
    }
  }

  private long lastSecondSent() {
    return producer.history().stream()
        .filter(record -> record.topic().equals(TOPICS.changes()))
        .mapToLong(record -> FeedDecoder.decode(record.key(), record.value()).time().seconds())
        .max()
        .orElseThrow();
  }
}
