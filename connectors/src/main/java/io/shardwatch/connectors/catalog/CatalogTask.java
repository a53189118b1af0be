package io.shardwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import io.shardwatch.model.event.Scope;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** Runs one of the connector's three jobs, since Connect allows a connector only one task class. */
public final class CatalogTask extends SourceTask {
  /** Names the setting that has this task's topic. The task that polls the routing has none. */
  static final String FILLS = "task.fills";

  /** Marks the sampling task in the settings that a worker has kept from an earlier plugin. */
  private static final String TAKES_SAMPLES = "task.takes.samples";

  private @Nullable Job job;

  @Override
  public void start(Map<String, String> props) {
    var config = new AbstractConfig(CatalogConnector.CONFIG, props, false);
    MongoClientSettings mongo =
        CatalogReader.clientSettings(
            new ConnectionString(config.getPassword(CatalogConnector.URI).value()));
    Scope scope = ScopeSetting.read(config.getString(CatalogConnector.SCOPE));
    OffsetStorageReader offsets = context.offsetStorageReader();
    String fills =
        props.getOrDefault(
            FILLS,
            props.containsKey(TAKES_SAMPLES)
                ? CatalogConnector.SAMPLES_TOPIC
                : CatalogConnector.TOPIC);
    String topic = config.getString(fills);
    job =
        switch (fills) {
          case CatalogConnector.SAMPLES_TOPIC -> new SampleJob(mongo, scope, topic, offsets);
          case CatalogConnector.LOAD_TOPIC -> new LoadJob(mongo, scope, topic);
          default ->
              new RoutingJob(
                  mongo, scope, topic, config.getLong(CatalogConnector.POLL_INTERVAL), offsets);
        };
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    return requireNonNull(job).poll();
  }

  @Override
  public void stop() {
    if (job != null) {
      job.close();
    }
  }

  @Override
  public String version() {
    return CatalogConnector.release();
  }
}
