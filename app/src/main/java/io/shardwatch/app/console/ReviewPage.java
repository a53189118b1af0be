package io.shardwatch.app.console;

import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.View;
import io.shardwatch.app.report.Report;
import io.shardwatch.explain.Json;
import io.shardwatch.model.engine.Reviews;
import java.util.Map;

/** A saved review. It reads the same for whoever opens it, whenever they do. */
public record ReviewPage(
    Frame frame,
    String namespace,
    String collection,
    String occasion,
    Report review,
    Address download) {

  static ReviewPage of(View view, String namespace, String id) {
    Reviews.Saved saved = new Lookup(view).savedReview(namespace, id);
    return new ReviewPage(
        Frame.still(view, "Review of " + namespace, Frame.Section.OTHER),
        namespace,
        Address.ofCollection(namespace).href(),
        SavedLink.occasionOf(saved),
        Report.ofReview(Json.parse(saved.json())),
        new Address("api/review", Map.of("ns", namespace)).with("saved", id));
  }
}
