package io.shardwatch.app.monitor;

import io.shardwatch.app.kafka.EndOffsetProbe;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.support.Failure;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.streams.MonitorConfig;
import io.shardwatch.streams.MonitorTopology;
import io.shardwatch.streams.StoredJudge;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The topology on a Kafka Streams client. */
public final class RunningTopology implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunningTopology.class);

  private final EndOffsetProbe probe;
  private final KafkaStreams streams;
  private final StoredJudge stored;
  private volatile @Nullable Throwable failure;

  public RunningTopology(
      KafkaAccess kafka, MonitorConfig config, Path stateDir, StatusBoard board) {
    Map<String, Object> settings = new HashMap<>(MonitorTopology.streamsSettings(config.topics()));
    settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    settings.putAll(kafka.settings());
    var catalog = new Catalog();
    probe = new EndOffsetProbe(kafka, config.inputs());
    streams =
        new KafkaStreams(
            MonitorTopology.build(config, catalog, probe, board), new StreamsConfig(settings));
    stored = StoredJudge.of(streams, config, catalog);
    streams.setStateListener((now, before) -> board.running(now == KafkaStreams.State.RUNNING));
    streams.setUncaughtExceptionHandler(
        cause -> {
          if (Failure.rootCause(cause) instanceof RetriableException) {
            LOG.warn("Kafka does not answer, and will be tried again: {}", cause.getMessage());
            return StreamThreadExceptionResponse.REPLACE_THREAD;
          }
          failure = cause;
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  StoredJudge stored() {
    return stored;
  }

  public KafkaStreams streams() {
    return streams;
  }

  public void requireRunning() {
    Throwable cause = failure;
    if (cause != null) {
      throw new Failure("the topology stopped: " + Failure.rootCause(cause).getMessage(), cause);
    }
    if (streams.state().hasStartedOrFinishedShuttingDown()) {
      throw new Failure("the topology stopped; the log in the data directory says why");
    }
  }

  @Override
  public void close() {
    streams.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
            .withTimeout(Duration.ofSeconds(25)));
    probe.close();
  }
}
