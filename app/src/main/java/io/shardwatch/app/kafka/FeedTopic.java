package io.shardwatch.app.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.app.support.Failure;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.key.BsonBytes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The topic of one of {@code watch}'s connectors, while that connector is not running. */
public record FeedTopic(KafkaAccess kafka, String name) {
  /** A new stream's first token can be that far behind the last event of an earlier one. */
  private static final long CLOCK_SKEW_SECONDS = 60;

  /**
   * The time before which the topic has had every event; empty if it holds nothing.
   *
   * @param now by the cluster's clock. A record from after it is not believed
   */
  public Optional<ClusterTime> completeUntil(ClusterTime now) {
    try (var tails = new TopicTails(kafka)) {
      return tails
          .ends(tails.partitionsMatching(Pattern.compile(Pattern.quote(name))))
          .entrySet()
          .stream()
          .flatMap(end -> latestOf(tails.before(end.getKey(), end.getValue()), now).stream())
          .min(Comparator.naturalOrder());
    } catch (KafkaException e) {
      throw unusable(e);
    }
  }

  /** A heartbeat, which says that the feed starts here. */
  public void markStart(ClusterTime time) throws InterruptedException {
    append(ResumeTokens.heartbeatKey(time).getBytes(UTF_8), null);
  }

  public void mark(FeedRecord.Gap gap) throws InterruptedException {
    append(null, BsonBytes.of(gap.toEvent()));
  }

  private static Optional<ClusterTime> latestOf(
      List<ConsumerRecord<byte[], byte[]>> records, ClusterTime now) {
    return records.stream()
        // The key has the token's time even where the event is malformed.
        .map(
            record ->
                FeedDecoder.decode(record.key(), record.key() == null ? record.value() : null)
                    .time())
        .filter(
            time ->
                time.isAfter(ClusterTime.BEGINNING)
                    && time.seconds() <= now.seconds() + CLOCK_SKEW_SECONDS)
        .max(Comparator.naturalOrder());
  }

  /** On every partition, since the one that is furthest behind decides where to go on. */
  private void append(byte @Nullable [] key, byte @Nullable [] value) throws InterruptedException {
    try (var producer = kafka.writer()) {
      for (int i = 0; i < producer.partitionsFor(name).size(); i++) {
        producer.send(new ProducerRecord<>(name, i, key, value)).get();
      }
    } catch (ExecutionException | KafkaException e) {
      throw unusable(e);
    }
  }

  private Failure unusable(Exception e) {
    return new Failure(
        "cannot use Kafka at " + kafka + ": " + Failure.rootCause(e).getMessage(), e);
  }
}
