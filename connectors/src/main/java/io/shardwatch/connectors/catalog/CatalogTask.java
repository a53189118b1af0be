package io.shardwatch.connectors.catalog;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import io.shardwatch.model.mongo.event.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * Runs one or both of the connector's jobs, since Connect allows a connector only one task class.
 */
public final class CatalogTask extends SourceTask {
  /** Names this task's {@link Work}. */
  static final String WORK = "task.work";

  enum Work {
    ROUTING,
    SURVEY,
    /** A topic of samples or load that refuses its records then holds the routing up too. */
    BOTH
  }

  private final List<Job> jobs = new ArrayList<>();

  @Override
  public void start(Map<String, String> props) {
    var config = new AbstractConfig(CatalogConnector.CONFIG, props, false);
    MongoClientSettings mongo =
        CatalogReader.clientSettings(
            new ConnectionString(config.getPassword(CatalogConnector.URI).value()));
    OffsetStorageReader offsets = context.offsetStorageReader();
    String catalog = config.getString(CatalogConnector.TOPIC);
    Work work = Work.valueOf(props.getOrDefault(WORK, Work.BOTH.name()));
    if (work != Work.SURVEY) {
      long pause = config.getLong(CatalogConnector.POLL_INTERVAL);
      jobs.add(new RoutingJob(mongo, catalog, pause, offsets));
    }
    if (work != Work.ROUTING) {
      var topics =
          new SurveyJob.Targets(
              catalog,
              config.getString(CatalogConnector.SAMPLES_TOPIC),
              config.getString(CatalogConnector.LOAD_TOPIC));
      Scope scope = ScopeSetting.read(config.getString(CatalogConnector.SCOPE));
      Job survey = new SurveyJob(mongo, scope, topics, offsets);
      jobs.add(work == Work.BOTH ? new BackgroundJob(survey) : survey);
    }
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> records = new ArrayList<>();
    for (Job job : jobs) {
      records.addAll(job.poll());
    }
    return records;
  }

  @Override
  public void stop() {
    jobs.forEach(Job::close);
  }

  @Override
  public String version() {
    return CatalogConnector.release();
  }
}
