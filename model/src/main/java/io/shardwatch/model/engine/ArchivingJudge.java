package io.shardwatch.model.engine;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A judge, and what a running monitor keeps beside it for people: reviews and charts. */
public final class ArchivingJudge {

  private final Judge judge;
  private final Reviews reviews;
  private final Charts charts;
  private final Consumer<Alert> output;

  public ArchivingJudge(
      RuleSettings settings,
      Catalog catalog,
      Scope scope,
      Silence silence,
      Shelves shelves,
      Consumer<Alert> output) {
    this.output = output;
    reviews = new Reviews(shelves);
    charts = new Charts(settings, catalog, shelves);
    judge = new Judge(settings, catalog, scope, silence, shelves, this::publish);
  }

  public void accept(Summary summary) {
    judge.accept(summary);
    if (summary instanceof Summary.OfCollection about
        && (about instanceof Summary.Dropped || judge.tracks(about.namespace()))) {
      reviews.accept(summary);
    }
  }

  /** Judges the next slice if it ends by the given second, and says whether it did. */
  public boolean advance(long completeUntil) {
    return judge.advance(completeUntil, this::note);
  }

  /**
   * Saves the review that an alert asked for longest ago, and says whether there was one.
   *
   * @param review gives its public form
   */
  public boolean saveNextReview(Function<ReviewInput, String> review) {
    return reviews.saveNext(
        namespace ->
            review.apply(judge.view().reviewInputOf(namespace, reviews.trafficOf(namespace))),
        second ->
            judge.view().store.incidentIds().stream()
                .anyMatch(id -> Incident.openedAt(id, second)));
  }

  public void forgetDroppedBefore(ClusterTime cutoff) {
    judge.forgetDroppedBefore(cutoff).forEach(reviews::forget);
  }

  public long time() {
    return judge.time();
  }

  public Status status() {
    return judge.status();
  }

  private void publish(Alert alert) {
    if (alert.change() == Alert.Change.FIRED && !alert.kind().isOfTheCluster()) {
      reviews.request(alert);
    }
    output.accept(alert);
  }

  private void note(ClusterFacts facts, List<Incident> ended) {
    charts.note(facts);
    ended.forEach(incident -> charts.save(incident, judge.view().store.incidentIds()));
  }
}
