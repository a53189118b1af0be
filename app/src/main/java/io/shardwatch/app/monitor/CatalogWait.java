package io.shardwatch.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import org.apache.kafka.common.errors.RetriableException;

/** Holds the start back, since a backlog that is read before its catalog is routed wrongly. */
final class CatalogWait {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int TICKS_PER_NOTE = 50;

  /** After this many, an old catalog is better than none. It then shows as stale. */
  private static final int MAX_TICKS = 600;

  private CatalogWait() {}

  static void untilCurrent(TopicTails tails, Topics topics, Terminal terminal)
      throws InterruptedException {
    var partition = new TopicPartition(topics.catalog(), 0);

    for (int tick = 0; ; tick++) {
      try {
        if (isThere(tails, partition, tick >= MAX_TICKS)) {
          return;
        }
        if (tick % TICKS_PER_NOTE == TICKS_PER_NOTE / 2) {
          terminal.note(
              "Waiting for the catalog connector to write to "
                  + topics.catalog()
                  + "; 'shardwatch connector-config' prints its configuration.");
        }
      } catch (RetriableException slow) {
        // A broker that has just restarted may be slow to serve the topic, which is no reason to
        // stop.
        terminal.note("Waiting for Kafka to serve " + topics.catalog() + ": " + slow.getMessage());
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  private static boolean isThere(TopicTails tails, TopicPartition catalog, boolean howeverOld) {
    long end = tails.ends(List.of(catalog)).getOrDefault(catalog, 0L);
    return (end > 0 && howeverOld)
        || tails.before(catalog, end).stream().anyMatch(CatalogWait::endsARecentPoll);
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
