package io.shardwatch.connectors.catalog;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CatalogParts;
import io.shardwatch.model.mongo.routing.LoggedMove;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the whole catalog once, then only what changes, and its progress after every poll. */
final class RoutingJob implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(RoutingJob.class);

  private static final String OFFSET = "completeAsOf";

  /** Polls this far apart may have missed a move that no chunk remembers. */
  private static final long OUTAGE_SECONDS = 5;

  private final CatalogDiff diff = new CatalogDiff();
  private final MongoClient client;
  private final CatalogReader reader;
  private final MoveLog moves;
  private final SilenceProbe silence;

  private final String topic;
  private final long pauseMillis;

  /** Of the last complete poll, also in an earlier run; 0 before the first. */
  private long lastSecond;

  private boolean polled;
  private boolean failing;

  RoutingJob(
      MongoClientSettings mongo, String topic, long pauseMillis, OffsetStorageReader offsets) {

    this.topic = topic;
    this.pauseMillis = pauseMillis;
    Map<String, Object> offset = offsets.offset(partition());
    lastSecond =
        offset != null && offset.get(OFFSET) instanceof Number second ? second.longValue() : 0;
    client = MongoClients.create(mongo);
    reader = new CatalogReader(client);
    moves = new MoveLog(client);
    silence = new SilenceProbe(client);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    if (polled) {
      Thread.sleep(pauseMillis);
    }
    polled = true;
    try {
      List<SourceRecord> records = reader.read().map(this::changesUntil).orElse(List.of());
      failing = false;
      return records;
    } catch (MongoException e) {
      // Without progress records the monitor shows the catalog as stale, so retrying hides nothing.
      if (!failing) {
        LOG.warn("Cannot read the config database, and will keep trying: {}", e.getMessage());
      }
      failing = true;
      return List.of();
    }
  }

  private List<SourceRecord> changesUntil(Snapshot snapshot) {
    long now = snapshot.at().seconds();
    // All reads come first, since a failure after the diff would lose what it has handed over.
    List<LoggedMove> unseen =
        lastSecond > 0 && now - lastSecond >= OUTAGE_SECONDS ? moves.since(lastSecond) : List.of();
    List<CatalogEntry> changes = new ArrayList<>(silence.news().stream().toList());
    changes.addAll(diff.next(snapshot, unseen));
    long before = lastSecond;
    lastSecond = now;
    // The offset only moves with the last record, so a poll that is cut short counts as not made.
    List<SourceRecord> records = new ArrayList<>();
    for (CatalogEntry entry : changes) {
      long completeUntil = entry instanceof CatalogEntry.Progress ? now : before;
      CatalogParts.recordsOf(entry, snapshot.at())
          .forEach((key, value) -> records.add(toRecord(key, value, completeUntil)));
    }
    return records;
  }

  private SourceRecord toRecord(String key, byte[] value, long completeUntil) {
    return new SourceRecord(
        partition(),
        Map.of(OFFSET, completeUntil),
        topic,
        0,
        Schema.STRING_SCHEMA,
        key,
        Schema.BYTES_SCHEMA,
        value);
  }

  private Map<String, String> partition() {
    return Map.of("topic", topic);
  }

  @Override
  public void close() {

    client.close();
  }
}
