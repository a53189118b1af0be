package io.shardwatch.app.console;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.rules.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One incident, open or past.
 *
 * @param firing with their plans
 * @param ended its alerts that have resolved
 * @param muted what its button mutes, as the fields of a form; empty once it is over
 * @param pastPlan the one that it ended with; null while it is open, or if it had none
 */
public record IncidentPage(
    Frame frame,
    IncidentRow head,
    String span,
    LoadPanel load,
    List<AlertGroup> firing,
    List<AlertCard> ended,
    @Nullable PlanCard pastPlan,
    Timeline timeline,
    List<SavedLink> reviews,
    Map<String, String> muted) {

  static IncidentPage of(View view, ReviewDesk desk, Address page) {
    String id = page.get("id");
    Health health = view.verdicts();
    Incident incident = health.shown(new Lookup(view).incident(id));
    Times times = Times.of(health);
    Timeline timeline =
        view.ask(
            judge -> Timeline.of(incident, judge.view(), Lookup.statusIn(health).time(), times));
    IncidentRow head = IncidentRow.of(incident, times);
    Long endedAt = incident.endedAt();
    Advice advice = incident.advice();
    return new IncidentPage(
        Frame.live(view, health, head.lead().title(), Frame.Section.INCIDENTS),
        head,
        endedAt == null
            ? "Open since " + Times.full(incident.since())
            : "From %s to %s".formatted(Times.full(incident.since()), Times.full(endedAt)),
        LoadPanel.ofIncident(
            page,
            incident,
            endedAt == null
                ? Set.of()
                : view.ask(judge -> judge.charts().around(incident)).shards().keySet(),
            timeline.marks(),
            health),
        endedAt == null
            ? AlertGroup.of(health, alert -> alert.incident().equals(id), desk)
            : List.of(),
        incident.alerts().stream()
            .filter(alert -> alert.outcome() != null)
            .map(alert -> AlertCard.of(alert, times))
            .toList(),
        endedAt == null || advice == null ? null : PlanCard.past(advice, incident.lead(), times),
        timeline,
        reviewsOf(incident, view),
        endedAt == null ? scopeOf(incident.lead().finding()) : Map.of());
  }

  private static Map<String, String> scopeOf(Finding lead) {
    return lead.namespace().isEmpty() || lead.namespace().equals(Limits.OTHER_COLLECTIONS)
        ? Map.of("kind", Labels.of(lead.kind()))
        : Map.of("namespace", lead.namespace());
  }

  private static List<SavedLink> reviewsOf(Incident incident, View view) {
    long until = requireNonNullElse(incident.endedAt(), Long.MAX_VALUE);
    List<SavedLink> links = new ArrayList<>();
    for (String namespace :
        incident.alerts().stream().map(alert -> alert.finding().namespace()).distinct().toList()) {
      view.ask(judge -> judge.savedReviewsOf(namespace)).stream()
          .filter(saved -> saved.at() >= incident.since() && saved.at() <= until)
          .forEach(saved -> links.add(SavedLink.of(namespace, saved)));
    }
    return links;
  }
}
