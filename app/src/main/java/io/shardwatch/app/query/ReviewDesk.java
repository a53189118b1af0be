package io.shardwatch.app.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import io.shardwatch.app.report.ReviewText;
import io.shardwatch.app.support.Failure;
import io.shardwatch.explain.Shortened;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.summary.fold.Summary;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes one review at a time, since each holds a week of sketches, and gives the same answer to all
 * who ask the same just then.
 */
public final class ReviewDesk {

  public static final int MAX_WAITING = 16;

  /** Half a slice, so that no answer is more than one verdict behind. */
  static final Duration ANSWER_FRESH_FOR = Duration.ofSeconds(5);

  /** An open page asks again every few seconds. */
  static final Duration STUDY_FRESH_FOR = Duration.ofSeconds(30);

  private static final long MAX_CHARACTERS = 8 << 20;
  private static final int MAX_STUDIES = 16;
  private static final long PAGE_WAITS_MILLIS = 100;

  private final View view;
  private final Bulkhead bulkhead = new Bulkhead(1, MAX_WAITING);
  private final Cache<String, String> answers;
  private final Cache<List<?>, CollectionReport> studies;

  private final AsyncLoadingCache<List<String>, String> blockers;

  public ReviewDesk(View view, Ticker ticker) {
    this.view = view;
    blockers =
        Caffeine.newBuilder()
            .ticker(ticker)
            .refreshAfterWrite(STUDY_FRESH_FOR)
            .expireAfterWrite(STUDY_FRESH_FOR.multipliedBy(4))
            .buildAsync(key -> blockerOf(key));
    answers =
        Caffeine.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(ANSWER_FRESH_FOR)
            .maximumWeight(MAX_CHARACTERS)
            .<String, String>weigher((request, answer) -> request.length() + answer.length())
            .build();
    studies =
        Caffeine.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(STUDY_FRESH_FOR)
            .maximumSize(MAX_STUDIES)
            .build();
  }

  /**
   * @param request all that the answer depends on, apart from the collection and the monitor's
   *     state
   */
  public String answer(String namespace, String request, Function<ReviewInput, String> review) {
    return once(answers, namespace + '\0' + request, () -> review.apply(reviewInputOf(namespace)));
  }

  /** Never one from before the latest change to the collection's alerts or plans. */
  public CollectionReport study(String namespace, List<String> keys) {
    List<String> standing =
        view.verdicts().firing().stream()
            .filter(alert -> alert.finding().namespace().equals(namespace))
            .map(
                alert ->
                    alert.key()
                        + (alert.advice() == null
                            ? ""
                            : alert.advice().plan().id() + alert.advice().progress()))
            .sorted()
            .toList();
    return once(
        studies,
        List.of(namespace, keys, standing),
        () -> CollectionReport.of(reviewInputOf(namespace), keys));
  }

  /** Stores the review that a page shows, and returns its id once this instance can show it. */
  public String save(String namespace, List<String> keys) {
    CollectionReport study = study(namespace, keys);
    String json = Shortened.review(study.review()).toString();
    String id = new Reviews.Saved(null, study.at(), json).id();
    new Lookup(view)
        .sendAndAwait(
            new Summary.Review(namespace, study.at(), json),
            judge ->
                judge.savedReviewsOf(namespace).stream().anyMatch(review -> review.id().equals(id)),
            "the monitor has not stored the review yet; the collection's page will list it once it"
                + " has");
    return id;
  }

  /**
   * Why a plan's script must wait; empty if nothing is known against it. Only a review checks disk
   * space and the oplog, and a page does not wait long for that.
   */
  public String blockerOf(Plan plan) {
    try {
      return blockers
          .get(List.of(plan.namespace(), plan.id()))
          .get(PAGE_WAITS_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      return "Wait before you run this: its disk space and oplog have not been checked yet.";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("the monitor is stopping", e);
    }
  }

  private String blockerOf(List<String> namespaceAndPlan) {
    JsonNode review = study(namespaceAndPlan.get(0), List.of()).review();
    return review.at("/plan/id").asText().equals(namespaceAndPlan.get(1))
        ? ReviewText.blockersOf(review).orElse("")
        : "Read the review first. On its longer evidence it comes to another plan: "
            + review.path("summary").asText();
  }

  private ReviewInput reviewInputOf(String namespace) {
    return view.ask(judge -> judge.reviewInputOf(namespace));
  }

  private <K, V> V once(Cache<K, V> cache, K key, Supplier<V> make) {
    V known = cache.getIfPresent(key);
    return known != null ? known : bulkhead.run(() -> cache.get(key, any -> make.get()));
  }
}
