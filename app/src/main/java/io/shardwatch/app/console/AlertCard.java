package io.shardwatch.app.console;

import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.streams.Links;
import org.jspecify.annotations.Nullable;

/**
 * One alert.
 *
 * @param cause as the runbook names it; empty without one
 * @param at the time of its summary, whose figures and countdown are from then
 * @param expected when a line will be crossed; empty unless it looks ahead
 * @param collection its page; empty where the alert names none
 * @param outcome null while it fires
 */
public record AlertCard(
    String title,
    String kind,
    String cause,
    Badge badge,
    String since,
    String at,
    String summary,
    String expected,
    String namespace,
    String collection,
    String incident,
    @Nullable OutcomeCard outcome) {

  static AlertCard of(Alert alert, Times times) {
    Finding finding = alert.finding();
    Outcome outcome = alert.outcome();
    Expectation expected = finding.lapse() == null ? finding.symptom().expectation() : null;
    String namespace = finding.namespace();
    return new AlertCard(
        Words.titleOf(finding),
        Labels.of(finding.kind()),
        finding.cause() == null ? "" : Labels.of(finding.cause().kind()),
        outcome == null ? Badge.of(finding.severity()) : Badge.of(outcome.reason()),
        times.second(alert.since()),
        times.second(alert.at()),
        new FindingText(KeyValues.shown()).of(finding),
        expected == null || expected.isReached() || outcome != null
            ? ""
            : "Expected at about %s, between %s and %s."
                .formatted(
                    times.minute(expected.at()),
                    times.minute(expected.earliest()),
                    times.minute(expected.latest())),
        namespace,
        namespace.isEmpty() || namespace.equals(Limits.OTHER_COLLECTIONS)
            ? ""
            : Address.ofCollection(namespace).href(),
        Links.incidentPage(alert.incident()),
        outcome == null ? null : OutcomeCard.of(outcome, finding));
  }
}
