package io.shardwatch.app.kafka;

import io.shardwatch.app.support.Failure;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.streams.Feeds;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Refuses input topics that are missing, closed to us, or in a format that cannot be routed. */
public final class InputCheck {
  private InputCheck() {}

  /** Returns how many partitions the feeds have. */
  public static int partitionsOf(Feeds feeds, KafkaAccess kafka) {
    try (var tails = new TopicTails(kafka)) {
      List<TopicPartition> partitions = tails.partitionsMatching(feeds.topics());
      for (Pattern connector : feeds.connectors()) {
        if (partitions.stream()
            .map(TopicPartition::topic)
            .noneMatch(connector.asMatchPredicate())) {
          throw new BadInputException(
              "no topic on %s matches '%s'; --topics is a regular expression for whole topic names, and the Kafka user needs Read on each"
                  .formatted(kafka, connector));
        }
      }
      requireRoutable(partitions, tails);
      return partitions.size();
    } catch (TopicAuthorizationException e) {
      throw new Failure(
          "the Kafka user lacks Read on " + String.join(", ", e.unauthorizedTopics()), e);
    }
  }

  /** By the newest event, so that a connector that was put right passes. */
  private static void requireRoutable(List<TopicPartition> partitions, TopicTails tails) {
    Optional<ConsumerRecord<byte[], byte[]>> newest =
        tails.ends(partitions).entrySet().stream()
            .flatMap(end -> tails.before(end.getKey(), end.getValue()).stream())
            .filter(
                record -> decode(record) instanceof FeedRecord.Write || faultOf(record).isPresent())
            .max(
                Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
                    .thenComparingLong(ConsumerRecord::offset));
    Optional<String> fault = newest.flatMap(InputCheck::faultOf);
    if (fault.isPresent()) {
      throw new BadInputException("in " + newest.orElseThrow().topic() + ", " + fault.get());
    }
  }

  private static Optional<String> faultOf(ConsumerRecord<byte[], byte[]> record) {
    return FeedDecoder.unroutableFormatOf(decode(record));
  }

  private static FeedRecord decode(ConsumerRecord<byte[], byte[]> record) {
    return FeedDecoder.decode(record.key(), record.value());
  }
}
