package io.shardwatch.app.query;

import io.shardwatch.app.support.Failure;
import io.shardwatch.app.support.Spelling;
import io.shardwatch.model.Limits;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.JudgeStore;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.streams.StoredJudge;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Finds what an address names, or throws {@link NotFound}. */
public record Lookup(View view) {

  private static final int MAX_SUGGESTIONS = 5;
  private static final Duration STORED_WITHIN = Duration.ofSeconds(15);
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  /** Fails while the judge's state is not known. */
  public Status status() {
    return statusIn(view.verdicts());
  }

  public static Status statusIn(Health health) {
    Status status = health.status();
    if (status == null) {
      throw new Failure(View.STARTING);
    }
    return status;
  }

  /** One that has had any load, or that the catalog names. */
  public String collection(String namespace) {
    Status status = status();
    Set<String> known = new TreeSet<>(status.writes().keySet());
    known.addAll(status.load().namespaces());
    known.remove(Limits.OTHER_COLLECTIONS);
    if (known.contains(namespace)
        || (view.scope().accepts(namespace) && view.ask(judge -> judge.catalogNames(namespace)))) {
      return namespace;
    }

    throw new NotFound(
        view.scope().accepts(namespace) || !namespace.contains(".")
            ? "no collection is known as '" + namespace + "'"
            : "'" + namespace + "' is not among the collections that this monitor watches",
        Spelling.nearest(namespace, known).stream().limit(MAX_SUGGESTIONS).toList());
  }

  public Incident incident(String id) {
    return view.ask(judge -> judge.view().incident(id))
        .orElseThrow(
            () ->
                new NotFound(
                    "there is no incident '"
                        + id
                        + "'; of those that have ended, the last "
                        + JudgeStore.MAX_PAST_INCIDENTS
                        + " are kept"));
  }

  public Reviews.Saved savedReview(String namespace, String id) {
    return view.ask(judge -> judge.savedReviewsOf(namespace)).stream()
        .filter(review -> review.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new NotFound("no review of " + namespace + " is kept as '" + id + "'"));
  }

  /** Hands the judge something to store, and returns once this instance can show it. */
  void sendAndAwait(Summary summary, Predicate<StoredJudge> stored, String otherwise) {
    view.send(summary);
    for (long looks = STORED_WITHIN.dividedBy(LOOK_EVERY); !view.ask(stored::test); looks--) {
      if (looks == 0) {
        throw new Failure(otherwise);
      }
      LockSupport.parkNanos(LOOK_EVERY.toNanos());
    }
  }
}
