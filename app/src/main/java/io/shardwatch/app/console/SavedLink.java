package io.shardwatch.app.console;

import io.shardwatch.explain.Json;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.rules.AlertKind;

/** Leads to a saved review. */
public record SavedLink(String text, String verdict, String href) {

  static SavedLink of(String namespace, Reviews.Saved saved) {
    return new SavedLink(
        occasionOf(saved),
        Json.parse(saved.json()).path("summary").asText(),
        Address.ofSavedReview(namespace, saved.id()).href());
  }

  static String occasionOf(Reviews.Saved saved) {
    AlertKind alert = saved.alert();
    return (alert == null ? "Saved by hand, " : "When " + Labels.of(alert) + " fired, ")
        + Times.full(saved.at());
  }
}
