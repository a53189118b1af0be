package io.shardwatch.app.monitor;

import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.Repeater;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.app.support.Failure;
import io.shardwatch.connectors.ConnectorConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the connectors, and restarts failed tasks, which Connect never does. The feed shows as
 * stale meanwhile.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration EVERY = Duration.ofSeconds(2);

  /** A resume token holds key values. */
  private static final Pattern TOKEN = Pattern.compile("82\\p{XDigit}{18,}");

  private final EmbeddedConnect connect;
  private final FeedResumer resumer;

  private final Map<String, String> reported = new HashMap<>();
  private final Repeater repeater;

  public Supervisor(EmbeddedConnect connect, FeedResumer resumer, DataDirectory data)
      throws InterruptedException {
    this.connect = connect;
    this.resumer = resumer;
    resumer.prepare(data);
    for (ConnectorConfig connector : resumer.plan().connectors()) {
      connect.start(connector);
    }
    repeater =
        new Repeater("connectors", EVERY, () -> connect.failures().forEach(this::revive), () -> {});
  }

  private void revive(String connector, String reason) {
    String shown = MongoUri.hidePasswords(TOKEN.matcher(reason).replaceAll("…"));
    if (!shown.equals(reported.put(connector, shown))) {
      LOG.warn(
          "The connector {} failed, and will be restarted until it runs: {}", connector, shown);
    }
    try {
      resumer.ensureResumable(connector);
      connect.restart(connector);
    } catch (Failure stillDown) {
      LOG.debug("Cannot restart {} yet", connector, stillDown);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void close() {
    repeater.close();
  }
}
