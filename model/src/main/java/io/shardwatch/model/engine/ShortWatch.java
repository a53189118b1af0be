package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Situation;
import io.shardwatch.model.engine.review.Brief;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;

/** The judge on one short stretch, with windows that span just that stretch. */
public final class ShortWatch {
  private final Reviews reviews = new Reviews(Shelves.onHeap());
  private final Judge judge;

  private ShortWatch(Catalog catalog, Scope scope, RuleSettings settings, Heard heard) {
    judge =
        new Judge(
            settings.withWindowsOf(Math.max(Slices.SECONDS, heard.seconds())),
            catalog,
            scope,
            Silence.IS_NO_WRITES,
            Shelves.onHeap(),
            alert -> {});
    // Starts the clock, so that slices without writes count toward the rates.
    judge.advance(heard.from());
    for (Summary summary : heard.summaries()) {
      judge.accept(summary);
      reviews.accept(summary);
    }
    judge.advanceFully(heard.until());
  }

  /** Whatever holds at the end of the stretch is firing. */
  public static ShortWatch alerting(
      Catalog catalog, Scope scope, RuleSettings settings, Heard heard) {
    return new ShortWatch(catalog, scope, settings.with(new Debounce(0, 0, 1, 0)), heard);
  }

  /** Nothing fires, so that a review counts on no plan but its own. */
  public static ShortWatch silent(
      Catalog catalog, Scope scope, RuleSettings settings, Heard heard) {
    return new ShortWatch(
        catalog, scope, settings.with(new Debounce(Long.MAX_VALUE, 0, 1, 0)), heard);
  }

  public Status status() {
    return judge.status();
  }

  public Situation situation() {
    return judge.situation();
  }

  public Brief briefOn(String namespace) {
    return judge.briefOn(namespace, reviews.trafficOf(namespace));
  }
}
