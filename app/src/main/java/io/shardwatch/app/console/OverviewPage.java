package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.View;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.Status;
import java.util.List;
import java.util.Set;

/** The cluster at a glance. */
public record OverviewPage(
    Frame frame,
    Badge headline,
    IncidentList incidents,
    LoadPanel load,
    CollectionTable collections) {

  /** More would push the charts off the screen. */
  public static final int MAX_OPEN = 4;

  private static final int MAX_PAST = 3;

  static OverviewPage of(View view, Address page) {
    Health health = view.verdicts();
    Status status = Lookup.statusIn(health);
    IncidentList incidents =
        IncidentList.of(
            view.ask(judge -> judge.view().withPast(status.incidents(), MAX_PAST)), health);
    return new OverviewPage(
        Frame.live(view, health, "Overview", Frame.Section.OVERVIEW),
        headlineOf(incidents.open(), health, status),
        incidents,
        LoadPanel.ofShards(page, health),
        CollectionTable.of(page, health));
  }

  private static Badge headlineOf(List<IncidentRow> open, Health health, Status status) {
    if (!open.isEmpty()) {
      return new Badge(open.get(0).badge().tone(), Figures.plural(open.size(), "open incident"));
    }
    if (Set.of("watching", "too_few_writes").contains(health.state())) {
      return new Badge(
          Badge.Tone.GOOD,
          "No alert is firing on " + Figures.plural(status.shards().size(), "shard"));
    }
    return new Badge(Badge.Tone.UNKNOWN, "How the cluster stands is not known");
  }
}
