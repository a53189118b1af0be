package io.shardwatch.app.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Looks at the ends of topics. For one thread at a time. */
public final class TopicTails implements AutoCloseable {
  /** Transactions leave markers after their records, so the last record may lie this far back. */
  private static final int LOOK_BACK = 32;

  private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);

  private final Consumer<byte[], byte[]> consumer;

  public TopicTails(KafkaAccess kafka) {
    // The consumer fetches ahead, and its next question queues behind that wait for more records.
    this(kafka.with(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "20")).reader());
  }

  public TopicTails(Consumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  public List<TopicPartition> partitionsMatching(Pattern topics) {
    return consumer.listTopics().values().stream()
        .flatMap(List::stream)
        .filter(partition -> topics.matcher(partition.topic()).matches())
        .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
        .toList();
  }

  public Map<TopicPartition, Long> ends(List<TopicPartition> partitions) {
    return consumer.endOffsets(partitions);
  }

  /** The last few records before an offset, oldest first. Empty only if there are none at all. */
  public List<ConsumerRecord<byte[], byte[]>> before(TopicPartition partition, long end) {
    long start = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
    List<ConsumerRecord<byte[], byte[]>> records = List.of();
    for (long to = end; to > start && records.isEmpty(); to -= LOOK_BACK) {
      records = read(partition, Math.max(start, to - LOOK_BACK), to);
    }
    return records;
  }

  private List<ConsumerRecord<byte[], byte[]>> read(TopicPartition partition, long from, long to) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    long start = System.nanoTime();
    while (consumer.position(partition) < to) {
      if (System.nanoTime() - start > READ_TIMEOUT.toNanos()) {
        throw new TimeoutException("cannot read the end of " + partition);
      }
      consumer.poll(Duration.ofMillis(100)).records(partition).stream()
          .filter(record -> record.offset() < to)
          .forEach(records::add);
    }
    return records;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
