package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;

/** All open incidents, and the past ones that are kept. */
public record IncidentsPage(Frame frame, IncidentList incidents) {

  static IncidentsPage of(View view) {
    Health health = view.verdicts();
    return new IncidentsPage(
        Frame.live(view, health, "Incidents", Frame.Section.INCIDENTS),
        IncidentList.of(view.ask(judge -> judge.view().incidents()), health));
  }
}
