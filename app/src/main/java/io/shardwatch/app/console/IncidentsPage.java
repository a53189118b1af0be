package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.MuteDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.model.rules.Mute;
import java.time.Clock;
import java.util.List;

/** All open incidents, the past ones that are kept, and the mutes. */
public record IncidentsPage(Frame frame, IncidentList incidents, List<Mute> mutes) {

  static IncidentsPage of(View view) {
    Health health = view.verdicts();
    return new IncidentsPage(
        Frame.live(view, health, "Incidents", Frame.Section.INCIDENTS),
        IncidentList.of(view.ask(judge -> judge.view().incidents()), health),
        new MuteDesk(view, Clock.systemUTC()).ahead());
  }
}
