package io.shardwatch.app.query;

import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.rules.forecast.Expectation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether the monitor's silence can be trusted.
 *
 * @param status null while starting, and on an instance that does not run the judge
 * @param lagSeconds from the last judged slice to the wall clock
 * @param silentShards those of which mongos reaches no primary
 */
public record Health(
    @Nullable Status status,
    boolean running,
    boolean feedSeen,
    boolean feedStale,
    boolean catalogStale,
    long lagSeconds,
    List<String> silentShards) {
  private static final long BEHIND_SECONDS = 120;

  /** The worst thing that is true. Only {@code watching} means that all rules are in force. */
  public String state() {
    if (status == null) {
      return running ? "folding" : "starting";
    }
    if (feedStale) {
      return "feed_stale";
    }
    if (catalogStale) {
      return "catalog_stale";
    }
    if (!feedSeen) {
      return "waiting_for_feed";
    }
    return isCatchingUp() ? "catching_up" : Labels.of(status.state());
  }

  /** Whether it is doing its work: reading the feed, and if it runs the judge, judging it. */
  public boolean isReady() {
    return running && (status == null || (isCurrent() && !catalogStale));
  }

  public List<Alert> firing() {
    return status == null ? List.of() : status.firing().stream().map(this::shown).toList();
  }

  public Incident shown(Incident incident) {
    return incident.withAlerts(incident.alerts().stream().map(this::shown).toList());
  }

  /** While the feed stands still, no alert claims to hold, or counts down to a time gone by. */
  public Alert shown(Alert alert) {
    Expectation expected = alert.finding().symptom().expectation();
    boolean overdue =
        status != null && expected != null && expected.at() <= status.time() + lagSeconds;
    boolean unknown = feedStale || (overdue && !isCurrent() && alert.finding().lapse() == null);
    return unknown ? alert.unconfirmed() : alert;
  }

  /** A sentence; empty without such shards. */
  public static String describeSilence(List<String> shards) {
    return shards.isEmpty()
        ? ""
        : "mongos reaches no primary of " + String.join(", ", shards) + '.';
  }

  /** Whether the status comes from a feed that is moving. */
  public boolean isCurrent() {
    return feedSeen && !feedStale;
  }

  public boolean isCatchingUp() {
    return !feedStale && lagSeconds > BEHIND_SECONDS;
  }
}
