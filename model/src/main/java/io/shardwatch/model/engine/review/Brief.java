package io.shardwatch.model.engine.review;

import io.shardwatch.model.alert.Advice;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Backdrop;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.ShardLimits;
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
public record Brief(
    Subject whole,
    Subject recent,
    List<Finding> findings,
    @Nullable Advice published,
    Backdrop backdrop) {
  /** For a collection that no monitor has judged. */
  public static Brief of(Subject subject) {
    return new Brief(
        subject, subject, List.of(), null, Backdrop.empty(subject.shape(), ShardLimits.DEFAULT));
  }

  /** For a cluster that does not exist yet, to which no alert applies. */
  public Brief onShards(int count) {
    return of(whole.onShards(count));
  }

  /**
   * With further keys to try first, and with the stored sample where the writes are too few.
   *
   * @param orderBy the field that tells the order of the stored documents, if one does
   */
  public Brief trying(List<KeyPattern> keys, @Nullable String orderBy) {
    var stored = new StoredInserts(backdrop.own().sum(), orderBy);
    Brief keyed =
        with(
            subject ->
                subject.trying(
                    Stream.concat(keys.stream(), subject.candidates().stream())
                        .distinct()
                        .toList()));
    Subject lately = keyed.recent.withUpdatesOf(whole);
    // Recent writes that are too few stay as they are, so that a plan goes by the whole evidence.
    return new Brief(
        stored.fillIn(keyed.whole),
        lately.hasEnoughWrites() ? stored.fillIn(lately) : lately,
        findings,
        published,
        backdrop);
  }

  public Brief with(UnaryOperator<Subject> change) {
    return new Brief(change.apply(whole), change.apply(recent), findings, published, backdrop);
  }
}
