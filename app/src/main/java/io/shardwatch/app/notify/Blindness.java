package io.shardwatch.app.notify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.query.Health;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.streams.Links;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the webhook has been told of the monitor's sight. No event comes while it is blind, so
 * unlike an alert this goes by the wall clock.
 *
 * @param since null unless the webhook last heard that the monitor is blind
 * @param shards those that it was told are silent
 */
record Blindness(@Nullable Instant since, List<String> shards) {
  static final Blindness NONE = new Blindness(null, List.of());
  private static final String KIND = "monitor_blind";

  /** From {@link #note}. */
  static Blindness of(String note) {
    return note.isEmpty() ? NONE : new Blindness(Instant.parse(note), List.of());
  }

  /**
   * Kept with the webhook's offset, so that whoever runs the judge next can tell of the recovery.
   */
  String note() {
    return since == null ? "" : since.toString();
  }

  /** After a restart the feed is neither stale nor moving for a while, which changes nothing. */
  Blindness given(Health health, Instant now) {
    if (!health.feedStale()) {
      return health.isCurrent() ? NONE : this;
    }
    return new Blindness(
        requireNonNullElse(since, now.truncatedTo(ChronoUnit.SECONDS)),
        health.silentShards().isEmpty() ? shards : health.silentShards());
  }

  /** In the form of an alert. */
  ObjectNode messageAfter(Blindness told, String cluster, Links links, Instant now) {
    Instant began = requireNonNull(told.since == null ? since : told.since);
    Alert.Change change = since == null ? Alert.Change.RESOLVED : Alert.Change.UPDATED;
    ObjectNode json =
        AlertJson.head(
                cluster,
                KIND,
                "feed",
                told.since == null ? Alert.Change.FIRED : change,
                Severity.CRITICAL)
            .put("at", now.truncatedTo(ChronoUnit.SECONDS).toString())
            .put("since", began.toString())
            .put("summary", summary())
            .put("condition", since == null ? "clearing" : "holds")
            .put("url", links.base() + '/')
            .put("runbookUrl", links.base() + '/' + Links.runbookEntry("feed_stale"));
    shards.forEach(json.putArray("shards")::add);
    return json;
  }

  private String summary() {
    return since == null
        ? "shardwatch reads the change stream again."
        : ("shardwatch is blind: the change stream has stood still for over a minute, so no alert"
                + " can fire or resolve. "
                + Health.describeSilence(shards))
            .strip();
  }
}
