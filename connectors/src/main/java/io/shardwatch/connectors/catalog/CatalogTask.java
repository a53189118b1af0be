package io.shardwatch.connectors.catalog;

import com.mongodb.ConnectionString;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.model.routing.CatalogDiff;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.state.RecordFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the whole catalog once, then only what changes, and its progress after every poll. */
@SuppressWarnings("NullAway.Init") // Connect calls start first.
public final class CatalogTask extends SourceTask {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogTask.class);

  private final CatalogDiff diff = new CatalogDiff();
  private @Nullable MongoClient client;
  private CatalogReader reader;
  private DetailsPoll details;
  private String topic;
  private long pauseMillis;
  private boolean polled;
  private boolean failing;

  @Override
  public void start(Map<String, String> props) {
    var config = new AbstractConfig(CatalogConnector.CONFIG, props, false);
    topic = config.getString(CatalogConnector.TOPIC);
    pauseMillis = config.getLong(CatalogConnector.POLL_INTERVAL);
    client =
        MongoClients.create(
            CatalogReader.clientSettings(
                new ConnectionString(config.getPassword(CatalogConnector.URI).value())));
    reader = new CatalogReader(client);
    details = new DetailsPoll(client, ScopeSetting.read(config.getString(CatalogConnector.SCOPE)));
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    if (polled) {
      Thread.sleep(pauseMillis);
    }
    polled = true;
    try {
      List<CatalogEntry> changes = new ArrayList<>();
      reader
          .read()
          .ifPresent(
              snapshot -> {
                // First, since a failure after the diff would lose the changes that it has handed
                // over.
                details.next(snapshot).ifPresent(changes::add);
                changes.addAll(diff.next(snapshot));
              });
      failing = false;
      return changes.stream().map(this::toRecord).toList();
    } catch (MongoException e) {
      // Without progress records the monitor shows the catalog as stale, so retrying hides nothing.
      if (!failing) {
        LOG.warn("Cannot read the config database, and will keep trying: {}", e.getMessage());
      }
      failing = true;
      return List.of();
    }
  }

  private SourceRecord toRecord(CatalogEntry entry) {
    return new SourceRecord(
        Map.of("topic", topic),
        Map.of(),
        topic,
        0,
        Schema.STRING_SCHEMA,
        entry.key(),
        Schema.BYTES_SCHEMA,
        RecordFormat.write(entry));
  }

  @Override
  public void stop() {
    if (client != null) {
      client.close();
    }
  }

  @Override
  public String version() {
    return CatalogConnector.release();
  }
}
