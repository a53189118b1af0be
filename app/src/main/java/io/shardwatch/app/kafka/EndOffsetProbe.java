package io.shardwatch.app.kafka;

import io.shardwatch.model.engine.Watermarks;
import io.shardwatch.streams.MonitorTopology;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps looking up where the input partitions end, off the stream threads. */
public final class EndOffsetProbe implements Supplier<Watermarks.EndOffsets>, AutoCloseable {
  private static final Duration PROBE_EVERY = Duration.ofMillis(500);
  private static final long LIST_TOPICS_EVERY_MILLIS = 5_000;

  /**
   * @param afterLastRecord null until the end has stood still and been read
   */
  private record Tail(long end, @Nullable Long afterLastRecord) {}

  private final TopicTails tails;
  private final Pattern inputs;
  private final Repeater repeater;
  private final Map<TopicPartition, Tail> known = new HashMap<>();
  private List<TopicPartition> partitions = List.of();
  private long listedAtMillis;
  private volatile Watermarks.EndOffsets latest = new Watermarks.EndOffsets(0, Map.of());

  public EndOffsetProbe(KafkaAccess kafka, Pattern inputs) {
    this.tails = new TopicTails(kafka);
    this.inputs = inputs;
    this.repeater = new Repeater("end-offsets", PROBE_EVERY, this::probe, tails::close);
  }

  @Override
  public Watermarks.EndOffsets get() {
    return latest;
  }

  private void probe() {
    long now = System.currentTimeMillis();
    if (now - listedAtMillis >= LIST_TOPICS_EVERY_MILLIS) {
      partitions = tails.partitionsMatching(inputs);
      known.keySet().retainAll(partitions);
      listedAtMillis = now;
    }
    Map<String, Long> ends = new HashMap<>();
    tails
        .ends(partitions)
        .forEach(
            (partition, end) ->
                ends.put(
                    MonitorTopology.partitionName(partition.topic(), partition.partition()),
                    afterLastRecord(partition, end)));
    latest = new Watermarks.EndOffsets(now, Map.copyOf(ends));
  }

  /** No fold ever sees a transaction marker, so a quiet partition's end must not count them. */
  private long afterLastRecord(TopicPartition partition, long end) {
    Tail tail = known.get(partition);
    if (tail == null || tail.end != end) {
      known.put(partition, new Tail(end, null));
      return end;
    }
    if (tail.afterLastRecord != null) {
      return tail.afterLastRecord;
    }
    long found =
        tails.before(partition, end).stream()
            .mapToLong(record -> record.offset() + 1)
            .max()
            .orElse(0);
    known.put(partition, new Tail(end, found));
    return found;
  }

  @Override
  public void close() {
    repeater.close();
  }
}
