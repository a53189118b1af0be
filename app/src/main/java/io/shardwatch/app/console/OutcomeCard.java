package io.shardwatch.app.console;

import io.shardwatch.explain.MetricText;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.rules.Finding;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How an alert ended.
 *
 * @param figures one shard's load, by what each figure is
 */
public record OutcomeCard(Badge badge, String text, String caption, Map<String, Bar> figures) {

  static OutcomeCard of(Outcome outcome, Finding finding) {
    Map<String, Double> rates = new LinkedHashMap<>();
    Optional.ofNullable(outcome.before()).ifPresent(rate -> rates.put("Before", rate));
    // A prediction holds only for a plan that was carried out.
    Optional.ofNullable(outcome.predicted())
        .filter(rate -> outcome.reason() == Outcome.Reason.FIXED)
        .ifPresent(rate -> rates.put("Predicted", rate));
    Optional.ofNullable(outcome.measured()).ifPresent(rate -> rates.put("Measured", rate));
    double highest = rates.values().stream().max(Double::compare).orElse(0.0);
    Map<String, Bar> figures = new LinkedHashMap<>();
    rates.forEach(
        (name, rate) ->
            figures.put(name, Bar.of(rate, highest, new MetricText(finding.metric())::rate)));
    return new OutcomeCard(
        Badge.of(outcome.reason()),
        Words.of(outcome.reason(), finding.kind()),
        "The load of " + outcome.shard(),
        figures);
  }
}
