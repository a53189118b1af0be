package io.shardwatch.model.engine.review;

import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.StoredInserts;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.PlanContext;
import io.shardwatch.model.rules.Finding;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a review of one collection starts from.
 *
 * @param whole with all the writes that are kept
 * @param recent with those that its alerts and their plan rest on
 * @param findings of its firing alerts
 * @param published the plan that they carry
 */
public record ReviewInput(
    CollectionEvidence whole,
    CollectionEvidence recent,
    List<Finding> findings,
    @Nullable Advice published,
    PlanContext context) {
  /** For a collection that no monitor has judged. */
  public static ReviewInput of(CollectionEvidence collection) {
    return new ReviewInput(
        collection, collection, List.of(), null, PlanContext.empty(collection.shape()));
  }

  /** For a cluster that does not exist yet, to which no alert applies. */
  public ReviewInput onShards(int count) {
    return of(whole.onShards(count));
  }

  /**
   * With further keys to try first, and with the stored sample where the writes are too few.
   *
   * @param orderBy the field that tells the order of the stored documents, if one does
   */
  public ReviewInput trying(List<KeyPattern> keys, @Nullable String orderBy) {
    var stored = new StoredInserts(context.own().sum(), orderBy);
    ReviewInput keyed =
        with(
            collection ->
                collection
                    .trying(
                        Stream.concat(keys.stream(), collection.candidates().stream())
                            .distinct()
                            .toList())
                    .sinceAllKeysAreTracked());
    CollectionEvidence lately = keyed.recent.withUpdatesOf(whole);
    // Recent writes that are too few stay as they are, so that a plan goes by the whole evidence.
    return new ReviewInput(
        stored.fillIn(keyed.whole),
        lately.hasEnoughWrites() ? stored.fillIn(lately) : lately,
        findings,
        published,
        context);
  }

  public ReviewInput with(UnaryOperator<CollectionEvidence> change) {
    return new ReviewInput(change.apply(whole), change.apply(recent), findings, published, context);
  }

  /** At the recent rates. */
  ReviewInput withAllWritesAsRecent() {
    return new ReviewInput(
        whole,
        whole.with(whole.traffic(), whole.tracked(), recent.rates()),
        findings,
        published,
        context);
  }
}
