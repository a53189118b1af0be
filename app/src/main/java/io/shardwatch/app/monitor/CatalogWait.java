package io.shardwatch.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicTails;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.state.RecordFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Holds the start back, since a backlog that is read before its catalog is routed wrongly. */
final class CatalogWait {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int TICKS_PER_NOTE = 10;

  /** After this many, an old catalog is better than none. It then shows as stale. */
  private static final int MAX_TICKS = 120;

  private CatalogWait() {}

  static void untilCurrent(KafkaAccess kafka, Topics topics, Terminal terminal)
      throws InterruptedException {
    var partition = new TopicPartition(topics.catalog(), 0);
    try (var tails = new TopicTails(kafka)) {
      for (int tick = 0; ; tick++) {
        long end = tails.ends(List.of(partition)).getOrDefault(partition, 0L);
        if ((end > 0 && tick >= MAX_TICKS)
            || tails.before(partition, end).stream().anyMatch(CatalogWait::endsARecentPoll)) {
          return;
        }
        if (tick % TICKS_PER_NOTE == TICKS_PER_NOTE / 2) {
          terminal.note(
              "Waiting for the catalog connector to write to "
                  + topics.catalog()
                  + "; 'shardwatch connector-config' prints its configuration.");
        }
        Thread.sleep(TICK.toMillis());
      }
    }
  }

  private static boolean endsARecentPoll(ConsumerRecord<byte[], byte[]> record) {
    if (!Arrays.equals(record.key(), CatalogEntry.Progress.KEY.getBytes(UTF_8))) {
      return false;
    }
    Instant recent = Instant.now().minus(StatusBoard.CATALOG_STALE_AFTER);
    return record.timestamp() > recent.toEpochMilli()
        || (RecordFormat.FIRST.read(record.value(), CatalogEntry.class)
                instanceof CatalogEntry.Progress poll
            && poll.completeAsOf().seconds() > recent.getEpochSecond());
  }
}
