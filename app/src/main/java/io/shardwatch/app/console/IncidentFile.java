package io.shardwatch.app.console;

import static java.util.Objects.requireNonNull;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.View;
import io.shardwatch.app.report.Document;
import io.shardwatch.app.report.Report;
import io.shardwatch.explain.PlanText;
import io.shardwatch.explain.StepText;
import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.plan.Advice;
import java.util.List;

/** An incident as one file, for a post-mortem. */
public final class IncidentFile {
  private IncidentFile() {}

  public static Report of(View view, String id) {
    Health health = view.verdicts();
    Incident incident = health.shown(new Lookup(view).incident(id));
    long now = Lookup.statusIn(health).time();
    // It is read on another day, so every time has its date.
    var times = new Times(0);
    var page =
        new Document()
            .paragraph(
                "It opened at %s, and %s. This file shows key values."
                    .formatted(
                        Times.full(incident.since()),
                        incident.endedAt() == null
                            ? "was still open at " + Times.full(now)
                            : "ended at " + Times.full(requireNonNull(incident.endedAt()))));
    for (Alert alert : incident.alerts()) {
      AlertCard card = AlertCard.of(alert, times);
      page.heading(2, card.title())
          .paragraph(
              "Fired at %s. As of %s: %s".formatted(card.since(), card.at(), card.summary()));
      OutcomeCard outcome = card.outcome();
      if (outcome != null) {
        page.paragraph(outcome.text())
            .list(
                outcome.figures().entrySet().stream()
                    .map(figure -> figure.getKey() + ": " + figure.getValue().text())
                    .toList());
      }
    }
    Advice advice = incident.advice();
    if (advice != null) {
      page.heading(2, "Plan")
          .paragraph(
              String.join(
                  " ",
                  new PlanText(advice, incident.lead().finding().symptom().shard()).sentences()))
          .list(new StepText(advice.plan()).sentences());
    }
    Timeline timeline = view.ask(judge -> Timeline.of(incident, judge.view(), now, times));
    page.heading(2, "Timeline")
        .table(
            List.of("Time", "What", "Details"),
            timeline.entries().stream()
                .map(entry -> List.of(entry.at(), entry.badge().text(), entry.text())))
        .paragraph(
            timeline.omitted() == 0
                ? ""
                : Figures.plural(timeline.omitted(), "change")
                    + " from the middle are no longer kept.");
    return new Report("Incident " + id + " on " + view.cluster(), page, List.of(), new Document());
  }
}
