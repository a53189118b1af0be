package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.model.engine.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds every page.
 *
 * @param root the way from the page to the overview
 * @param live whether the page keeps asking for itself
 * @param freshness null where the page shows nothing that ages
 */
public record Frame(
    String cluster,
    String title,
    Section section,
    String root,
    boolean live,
    @Nullable Freshness freshness,
    List<Notice> notices) {

  /** The entries of the menu. */
  public enum Section {
    OVERVIEW,
    INCIDENTS,
    TENANTS,
    CAPACITY,
    RUNBOOK,
    OTHER
  }

  /**
   * @param stale whether the feed stands still
   */
  public record Freshness(String at, long ageSeconds, boolean stale) {}

  static Frame live(View view, Health health, String title, Section section) {
    Status status = health.status();
    return new Frame(
        view.cluster(),
        // A tab in the background shows only this.
        (health.feedStale()
                ? "(stale) "
                : health.firing().isEmpty() ? "" : "(" + health.firing().size() + ") ")
            + title,
        section,
        "./",
        true,
        status == null || status.time() == 0
            ? null
            : new Freshness(
                Times.of(health).second(status.time()), health.lagSeconds(), !health.isCurrent()),
        Notice.allOf(health, view.scope()));
  }

  static Frame still(View view, String title, Section section) {
    return new Frame(view.cluster(), title, section, "./", false, null, List.of());
  }
}
