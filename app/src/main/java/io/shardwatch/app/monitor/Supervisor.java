package io.shardwatch.app.monitor;

import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.Repeater;
import io.shardwatch.app.mongo.Members;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.mongo.ResumePoints;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.app.support.Failure;
import io.shardwatch.connectors.Feed;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the connectors, and restarts those that fail, which Connect never does. It also opens a
 * feed's stream anew when its {@link StreamStint} is over.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration EVERY = Duration.ofSeconds(2);

  /** A resume token holds key values. */
  private static final Pattern TOKEN = Pattern.compile("82\\p{XDigit}{18,}");

  private final EmbeddedConnect connect;
  private final FeedResumer resumer;

  private final Map<String, String> reported = new HashMap<>();

  /** Of the feeds whose connectors run. */
  private final Map<Feed, StreamStint> stints = new HashMap<>();

  private final Repeater repeater;

  public Supervisor(EmbeddedConnect connect, FeedResumer resumer, DataDirectory data)
      throws InterruptedException {
    this.connect = connect;
    this.resumer = resumer;
    Map<Feed, Members> members = resumer.prepare(data);
    connect.start(resumer.plan().catalogConnector());
    for (Map.Entry<Feed, Members> feed : members.entrySet()) {
      start(feed.getKey(), feed.getValue(), null);
    }
    repeater = new Repeater("connectors", EVERY, this::lookAfterAll, () -> {});
  }

  private void lookAfterAll() {
    Map<String, String> failures = connect.failures();
    failures.forEach(this::report);
    String catalog = resumer.plan().topics().catalog();
    if (failures.containsKey(catalog)) {
      connect.restart(catalog);
    }
    for (Feed feed : resumer.plan().feeds()) {
      if (failures.containsKey(feed.topic()) || !goesOn(feed)) {
        reopen(feed);
      }
    }
  }

  private boolean goesOn(Feed feed) {
    long now = Instant.now().getEpochSecond();
    long reached = reachedBy(feed);
    StreamStint stint = stints.computeIfPresent(feed, (same, known) -> known.at(now, reached));
    if (stint == null) {
      return false;
    }
    StreamStint.Verdict verdict = stint.verdict(now, reached);
    if (verdict == StreamStint.Verdict.FELL_BEHIND) {
      LOG.warn(
          "The stream of {} has fallen behind, and will be opened again in case a secondary lags",
          feed.topic());
    }
    return verdict == StreamStint.Verdict.GOES_ON;
  }

  private void reopen(Feed feed) {
    StreamStint last = stints.remove(feed);
    try {
      connect.stop(feed.topic());
      start(feed, resumer.resume(feed), last);
    } catch (Failure stillDown) {
      report(feed.topic(), String.valueOf(stillDown.getMessage()));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private void start(Feed feed, Members members, @Nullable StreamStint last)
      throws InterruptedException {
    connect.start(resumer.plan().connectorOf(feed, members));
    long now = Instant.now().getEpochSecond();
    long reached = reachedBy(feed);
    stints.put(feed, last == null ? StreamStint.opened(now, reached) : last.reopened(now, reached));
  }

  /** A feed has an offset from before its connector starts. */
  private long reachedBy(Feed feed) {
    return ResumePoints.timeOf(connect.offsets().tokenOf(feed.topic()).orElseThrow()).seconds();
  }

  private void report(String connector, String reason) {
    String shown = MongoUri.hidePasswords(TOKEN.matcher(reason).replaceAll("…"));
    if (!shown.equals(reported.put(connector, shown))) {
      LOG.warn(
          "The connector {} failed, and will be restarted until it runs: {}", connector, shown);
    }
  }

  @Override
  public void close() {
    repeater.close();
  }
}
