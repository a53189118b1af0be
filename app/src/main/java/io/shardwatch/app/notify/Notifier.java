package io.shardwatch.app.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.Repeater;
import io.shardwatch.app.query.Deliveries;
import io.shardwatch.app.query.Health;
import io.shardwatch.model.Topics;
import io.shardwatch.streams.Links;
import io.shardwatch.streams.PublishedAlert;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the alerts topic to a webhook, in order and at least once, and tells it when the monitor is
 * blind. It has its own thread and offset, so a dead receiver never slows the topology. Only the
 * judge's instance sends.
 */
public final class Notifier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final long MAX_BACKOFF_SECONDS = 60;

  /** An alert with its script takes about 30 kB. Further ones wait in the topic. */
  private static final int MAX_WAITING = 2_000;

  /** The monitor may be blind because Kafka is down, which must not keep it from saying so. */
  private static final Duration KAFKA_PATIENCE = Duration.ofSeconds(10);

  private final Webhook webhook;
  private final String cluster;
  private final Links links;
  private final Supplier<Health> health;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final TopicPartition partition;
  private final Outbox outbox = new Outbox();
  private final Repeater repeater;
  private final AtomicLong delivered = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final AtomicLong setAside = new AtomicLong();

  private volatile int waiting;
  private @Nullable OffsetAndMetadata committed;
  private Newsworthy newsworthy;
  private int failuresInARow;
  private Instant retryAt = Instant.EPOCH;

  /** Null until this instance runs the judge. */
  private @Nullable Blindness told;

  /** A message on the monitor's sight that the receiver has yet to take, and what it tells. */
  private record News(Blindness tells, ObjectNode message) {}

  private @Nullable News news;

  public Notifier(
      Webhook webhook, KafkaAccess kafka, Topics topics, Links links, Supplier<Health> health) {
    this.webhook = webhook;
    this.links = links;
    this.health = health;
    newsworthy = new Newsworthy(webhook.least());
    cluster = topics.cluster();
    consumer =
        kafka
            .with(
                Map.of(
                    ConsumerConfig.GROUP_ID_CONFIG,
                    topics.applicationId() + ".webhook",
                    ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                    "false"))
            .reader();
    partition = new TopicPartition(topics.alerts(), 0);
    repeater = new Repeater("webhook", Duration.ofMillis(50), this::step, consumer::close);
  }

  public Deliveries deliveries() {
    return new Deliveries(delivered.get(), failed.get(), setAside.get(), waiting);
  }

  private void step() {
    Health now = health.get();
    if (now.status() == null) {
      // Whoever runs the judge next starts again from the committed offset.
      consumer.assign(List.of());
      outbox.clear();
      newsworthy = new Newsworthy(webhook.least());
      told = null;
      news = null;
      return;
    }
    consumer.assign(List.of(partition));
    Blindness known = tellOfBlindness(told == null ? toldBefore() : told, now);
    told = known;
    if (!hasReadAll()) {
      // The resolutions of what was just read may still be ahead.
      return;
    }
    if (isTimeToSend()) {
      outbox.next(Instant.now(), now.isCatchingUp()).ifPresent(this::send);
    }
    waiting = outbox.size() + (news == null ? 0 : 1);
    long done = outbox.firstOffset().orElseGet(() -> consumer.position(partition, KAFKA_PATIENCE));
    var reached = new OffsetAndMetadata(done, known.note());
    if (!reached.equals(committed)) {
      consumer.commitSync(Map.of(partition, reached), KAFKA_PATIENCE);
      committed = reached;
    }
  }

  private Blindness toldBefore() {
    committed = consumer.committed(Set.of(partition), KAFKA_PATIENCE).get(partition);
    return committed == null ? Blindness.NONE : Blindness.of(committed.metadata());
  }

  /** Returns what the receiver knows afterwards. A message that it keeps refusing is given up. */
  private Blindness tellOfBlindness(Blindness known, Health now) {
    Blindness latest = (news == null ? known : news.tells).given(now, Instant.now());
    if (latest.equals(known)) {
      news = null;
      return known;
    }
    if (news == null || !news.tells.equals(latest)) {
      news = new News(latest, latest.messageAfter(known, cluster, links, Instant.now()));
    }
    if (!isTimeToSend()) {
      return known;
    }
    Answer answer = deliver(news.message);
    boolean givenUp =
        answer.kind() == Answer.Kind.TOO_LARGE
            || (answer.kind() == Answer.Kind.REFUSED && failuresInARow >= Outbox.REFUSALS_IN_ORDER);
    count(news.message, answer, givenUp);
    return givenUp || answer.kind() == Answer.Kind.ACCEPTED ? latest : known;
  }

  private boolean hasReadAll() {
    if (outbox.size() >= MAX_WAITING) {
      return true;
    }
    var records =
        consumer.poll(Duration.ofMillis(outbox.size() == 0 || failuresInARow > 0 ? 500 : 100));
    for (ConsumerRecord<byte[], byte[]> record : records) {
      PublishedAlert.read(record)
          .map(alert -> new Outbox.Letter(record.offset(), alert.json(webhook.withKeyValues())))
          .filter(letter -> newsworthy.admits(letter.alert()))
          .ifPresent(outbox::add);
    }
    return consumer.currentLag(partition).orElse(1) == 0;
  }

  private boolean isTimeToSend() {
    return !Instant.now().isBefore(retryAt);
  }

  private void send(Outbox.Letter letter) {
    Answer answer = deliver(letter.alert());
    count(letter.alert(), answer, outbox.answered(letter, answer.kind()));
  }

  private Answer deliver(ObjectNode message) {
    try {
      return webhook.deliver(message);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private void count(ObjectNode message, Answer answer, boolean givenUp) {
    if (givenUp) {
      LOG.warn(
          "The webhook will not take {} ({}), so that is set aside: {}",
          message.path("id").asText(),
          message.path("change").asText(),
          answer.reason());
    }
    if (givenUp || answer.kind() == Answer.Kind.ACCEPTED) {
      (givenUp ? setAside : delivered).incrementAndGet();
      failuresInARow = 0;
      return;
    }
    if (failuresInARow == 0) {
      LOG.warn("The webhook did not take an alert, which will be sent again: {}", answer.reason());
    }
    failed.incrementAndGet();
    retryAt =
        Instant.now()
            .plusSeconds(Math.min(MAX_BACKOFF_SECONDS, 1L << Math.min(failuresInARow++, 6)));
  }

  @Override
  public void close() {
    repeater.close();
  }
}
