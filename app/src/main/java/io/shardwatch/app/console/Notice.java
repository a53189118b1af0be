package io.shardwatch.app.console;

import static java.util.Objects.requireNonNull;

import io.shardwatch.app.query.Health;
import io.shardwatch.explain.ActivityText;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Limits;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why the page may not be the whole truth.
 *
 * @param runbook the name of an entry; empty where there is none
 */
public record Notice(Badge.Tone tone, String title, String text, String runbook) {

  static List<Notice> allOf(Health health, Scope scope) {
    Status status = health.status();
    if (status == null) {
      return List.of();
    }
    List<Notice> notices = new ArrayList<>();
    Optional.ofNullable(ofState(health, Times.of(health).second(status.time())))
        .ifPresent(notices::add);
    status.activity().stream()
        .filter(
            episode ->
                episode.kind() != Activity.Kind.MIGRATION && episode.isRunningAt(status.time()))
        .map(
            episode ->
                new Notice(
                    Badge.Tone.INFO,
                    "The shards have extra work",
                    new ActivityText(episode, status.time()).sentences(),
                    ""))
        .forEach(notices::add);
    if (status.untrackedWrites() > 0) {
      notices.add(
          new Notice(Badge.Tone.WARNING, "Too many collections", Limits.TOO_MANY_COLLECTIONS, ""));
    }
    if (scope.isPartial()) {
      notices.add(
          new Notice(
              Badge.Tone.PLAIN, "Shard totals are partial", "Some collections are left out.", ""));
    }
    return notices;
  }

  private static @Nullable Notice ofState(Health health, String last) {
    boolean started = requireNonNull(health.status()).time() > 0;
    String silence = Health.describeSilence(health.silentShards());
    return switch (health.state()) {
      case "feed_stale" ->
          new Notice(
              Badge.Tone.CRITICAL,
              started
                  ? "The change feed has been silent since " + last
                  : "No change has ever arrived",
              "The cluster is unwatched. No figure here is newer, and no alert can fire or"
                  + " resolve."
                  + (silence.isEmpty() ? "" : ' ' + silence),
              "feed_stale");
      case "catalog_stale" ->
          new Notice(
              Badge.Tone.CRITICAL,
              "The catalog connector is silent",
              "Writes are placed by the last known chunk map, so a migration makes these rates"
                  + " wrong.",
              "catalog_stale");
      case "waiting_for_feed" ->
          new Notice(
              Badge.Tone.WARNING,
              "Waiting for the change feed",
              started
                  ? "The figures here are from " + last + ", before this start."
                  : "Nothing has been judged yet.",
              "feed_stale");
      case "catching_up" ->
          new Notice(
              Badge.Tone.WARNING,
              "Catching up, " + Durations.describe(health.lagSeconds()) + " behind",
              "This is the cluster as of " + last + ". Its alerts are right, but late.",
              "falling_behind");
      case "warming_up" ->
          new Notice(
              Badge.Tone.INFO, "Warming up", "Too little has been seen to judge a shard.", "");
      case "writes_late" ->
          new Notice(
              Badge.Tone.WARNING,
              "Many writes come late",
              "Rates read too low, and no alert resolves.",
              "writes_late");
      case "writes_missing" ->
          new Notice(
              Badge.Tone.WARNING,
              "Many writes cannot be placed",
              "Rates read too low, and no alert resolves.",
              "writes_missing");
      default -> null;
    };
  }
}
