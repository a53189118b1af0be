package io.shardwatch.explain;

import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.review.Review;
import io.shardwatch.model.keys.QueryImpact;
import io.shardwatch.model.keys.QueryImpact.Harm;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what a plan changes for the application. */
record ImpactText(Review review, @Nullable QueryImpact impact) {
  /**
   * @param risks the plan's own sentences on the application, which name the writes that need the
   *     whole key on this server version
   */
  List<String> around(List<String> risks) {
    Plan plan = review.plan();
    List<String> notes = new ArrayList<>();
    if (plan.newKey().isEmpty()) {
      notes.add("The key stays as it is, so no write fails and no filter needs to change.");
    } else {
      notes.addAll(impact == null ? unknown() : known(impact));
    }
    notes.addAll(risks);
    if (plan.risks().contains(Risk.COPIES_THE_COLLECTION)) {
      if (plan.cure() == Remedy.RESHARD) {
        notes.add("Until it ends, updates and deletes of one document should name both keys.");
      }
      notes.add(
          "Writes to the collection are blocked for about 2 seconds at the end. Build no index"
              + " meanwhile, and rebuild Atlas Search indexes afterwards.");
    } else if (!plan.placementAfter(review.collection().placement())
        .equals(review.collection().placement())) {
      notes.add("A query over a range that gets divided reaches each shard with a part of it.");
    }
    return notes;
  }

  static String nameOf(@Nullable WriteKind kind) {
    if (kind == null) {
      return "write";
    }
    return switch (kind) {
      case ONE -> "single update or delete";
      case MANY -> "updateMany or deleteMany";
      case UPSERT_ONE -> "single upsert";
      case UPSERT_MANY -> "updateMany with upsert";
      case FIND_AND_MODIFY -> "findAndModify";
    };
  }

  private List<String> unknown() {
    return List.of(
        (review.collection().queries().isEmpty()
                ? "None of the application's filters are known"
                : "The known filters could not be tried on both keys")
            + ", so which writes would fail and which queries would scatter was not checked.");
  }

  private List<String> known(QueryImpact known) {
    List<String> notes = new ArrayList<>();
    double mayFail = known.shareOf(Harm.MAY_FAIL);
    if (review.collection().queries().stream().noneMatch(Query::write)) {
      notes.add("No filters of writes are known, so which would fail was not checked.");
    } else {
      notes.add(
          "Of the known filters, %s are writes that would fail%s."
              .formatted(
                  share(known.shareOf(Harm.FAILS)),
                  mayFail == 0
                      ? ""
                      : ", and "
                          + share(mayFail)
                          + " are writes of unknown kind that lack the new key and may fail"));
    }
    notes.add(
        "By how often they run, %s of the known filters would reach more shards than today, and %s fewer."
            .formatted(share(known.shareOf(Harm.SCATTERS)), share(known.narrowedShare())));
    return notes;
  }

  private static String share(double share) {
    return share == 0 ? "none" : Figures.percent(share);
  }
}
