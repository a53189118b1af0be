package io.shardwatch.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.app.kafka.TopicTails;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.state.RecordFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** Holds the start back, since a backlog that is read before its catalog is routed wrongly. */
final class CatalogWait {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration NOTE_EVERY = Duration.ofSeconds(10);

  /** After this long, an old catalog is better than none. It then shows as stale. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private CatalogWait() {}

  static void untilCurrent(TopicTails tails, Topics topics, InstantSource clock, Terminal terminal)
      throws InterruptedException {
    var partition = new TopicPartition(topics.catalog(), 0);
    Instant began = clock.instant();
    // The usual wait of a few seconds needs no note.
    Instant nextNote = began.plus(NOTE_EVERY.dividedBy(2));
    while (true) {
      String awaited;
      try {
        if (isThere(tails, partition, clock.instant().isAfter(began.plus(PATIENCE)))) {
          return;
        }
        awaited =
            "the catalog connector to write to "
                + topics.catalog()
                + "; 'shardwatch connector-config' prints its configuration.";
      } catch (RetriableException slow) {
        // A broker that has just restarted may be slow to serve the topic, which is no reason to
        // stop.
        awaited = "Kafka to serve " + topics.catalog() + ": " + slow.getMessage();
      }
      if (clock.instant().isAfter(nextNote)) {
        terminal.note("Waiting for " + awaited);
        nextNote = clock.instant().plus(NOTE_EVERY);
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
