package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardObservations;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The facts of one short stretch of writes, in windows that span just that stretch. */
public final class ShortWatch {
  private final Reviews reviews = new Reviews(Shelves.onHeap());
  private final JudgeView view;
  private final List<Finding> findings;

  public ShortWatch(Catalog catalog, Scope scope, RuleSettings given, FeedExcerpt excerpt) {
    RuleSettings settings = given.withWindowsOf(Math.max(Slices.SECONDS, excerpt.seconds()));
    Shelves shelves = Shelves.onHeap();
    var judge = new Judge(settings, catalog, scope, shelves, alert -> {});
    view = judge.view();
    judge.admitAll(excerpt.summaries(), excerpt.from(), excerpt.until());
    excerpt.summaries().forEach(reviews::accept);
    ClusterFacts facts = view.facts();
    List<Observation> observed =
        new ArrayList<>(
            new KeyObserver(settings, view.windows, shelves).observe(facts, AlertSet.NONE, false));
    observed.addAll(new ShardObservations(facts, settings, Map.of()).ofHeat());
    findings =
        observed.stream()
            .filter(Observation.Holds.class::isInstance)
            .map(seen -> ((Observation.Holds) seen).finding())
            .toList();
  }

  /** Whatever holds at the end of the stretch. */
  public List<Finding> findings() {
    return findings;
  }

  /** It has no alerts, so that a review counts on no plan but its own. */
  public JudgeView view() {
    return view;
  }

  public ReviewInput reviewInputOf(String namespace) {
    return view.reviewInputOf(namespace, reviews.trafficOf(namespace));
  }
}
