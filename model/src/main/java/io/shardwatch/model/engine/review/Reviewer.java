package io.shardwatch.model.engine.review;

import io.shardwatch.model.facts.evidence.WriteTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.keys.KeyUpdates;
import io.shardwatch.model.keys.Trial;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Planner;
import io.shardwatch.model.plan.Problems;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries the keys on all the writes that are kept, and asks the planner what to do. */
public final class Reviewer {
  /** From this multiple of an even share, a sound key's ranges are worth moving. */
  private static final double UNEVEN_FROM = 1.4;

  private static final int SHARDS_FOR_A_REPLICA_SET = 2;

  private Reviewer() {}

  public static Review review(ReviewInput input) {
    return review(input, List.of(), List.of());
  }

  /**
   * Without further keys or queries, the verdict is the plan that the collection's alerts carry.
   *
   * @param keys to try before the configured candidates
   * @param queries in place of MongoDB's sampled ones
   */
  public static Review review(
      ReviewInput given, List<KeyPattern> keys, List<CollectionDetails.Query> queries) {
    ReviewInput keyed = given.trying(keys, null);

    ClusterShape shape = given.whole().shape();
    ReviewInput input =
        (shape.sharded() || shape.shards().size() > 1
                ? keyed
                : keyed.onShards(SHARDS_FOR_A_REPLICA_SET))
            .with(
                collection ->
                    queries.isEmpty()
                        ? collection
                        : collection.knowing(
                            collection.details().withQueries(queries), collection.sample()));
    Problems firing = Problems.of(input.findings(), input.whole().currentKey());
    KeyChoice choice = KeyChoice.among(input.whole(), firing.faults());
    Optional<Trial> current = choice.trialOf(input.whole().currentKey());
    Problems alerted = withHandOvers(firing, current);

    Advice published = input.published();
    boolean furtherFields = needsFurtherFields(choice, input.recent());
    boolean nothingNew =
        keys.isEmpty() && queries.isEmpty() && alerted.equals(firing) && !furtherFields;
    Optional<Review> standing =
        Optional.ofNullable(published)
            .filter(advice -> mayStand(advice, nothingNew))
            .map(advice -> reviewed(choice, advice, input))
            .filter(review -> review.advice().isStarted() || !isOutdated(review, choice));
    if (standing.isPresent()) {
      return standing.get();
    }
    Plan plan = plan(furtherFields ? input.withAllWritesAsRecent() : input, alerted, choice);
    boolean same =
        published != null
            && published.plan().cure() == plan.cure()
            && Objects.equals(published.plan().key(), plan.key())
            && published.plan().risks().equals(plan.risks());
    return reviewed(choice, published != null && same ? published : Advice.of(plan), input);
  }

  /** A plan rests on the last minutes, and may have chosen a key that all the evidence did not. */
  private static Review reviewed(KeyChoice choice, Advice advice, ReviewInput input) {
    return new Review(
        advice.plan().newKey().map(choice::including).orElse(choice), advice, input.findings());
  }

  private static Plan plan(ReviewInput input, Problems alerted, KeyChoice choice) {
    CollectionEvidence whole = input.whole();

    if (!alerted.isEmpty()) {
      return new Planner(input.recent(), alerted.withReview(choice), input.context()).plan();
    }
    Optional<Trial> current = choice.trialOf(whole.currentKey());
    double even = current.map(trial -> trial.prediction().leastPossibleShare()).orElse(1.0);
    Map<String, Double> shares = choice.presentShares();
    var problems =
        new Problems(
            shares.keySet().stream()
                .filter(shard -> shares.getOrDefault(shard, 0.0) >= UNEVEN_FROM * even)
                .collect(Collectors.toCollection(TreeSet::new)),
            false,
            Stream.concat(faultsOf(current), whole.jumbo().flatMap(KeyFault::behind).stream())
                .toList(),
            whole.storage().jumboChunks() > 0,
            choice,
            Metric.WRITES);
    // Moves answer the load as it is now, where enough of that is known.
    boolean byRecent = choice.keepsTheKey() && input.recent().hasEnoughWrites();
    var planner = new Planner(byRecent ? input.recent() : whole, problems, input.context());
    return choice.trials().isEmpty() || !whole.hasEnoughWrites()
        ? planner.none(NoRemedy.TOO_LITTLE_EVIDENCE)
        : planner.plan();
  }

  /** Whether the best key has fields that only the whole evidence shows, as of a recording. */
  private static boolean needsFurtherFields(KeyChoice choice, CollectionEvidence recent) {
    List<String> lately =
        WriteTable.of(recent.tracked(), recent.currentKey())
            .map(WriteTable::fields)
            .orElse(choice.fields());
    return choice
        .best()
        .filter(best -> best.coverage() > 0 && !lately.containsAll(best.pattern().fields()))
        .isPresent();
  }

  private static boolean mayStand(Advice published, boolean nothingNew) {
    return published.plan().cure() != NoRemedy.FAILED && (published.isStarted() || nothingNew);
  }

  /**
   * An alert's plan may lack an earlier update, or the queries that have come in the last minute.
   */
  private static boolean isOutdated(Review asPublished, KeyChoice searched) {
    Optional<KeyPattern> key = asPublished.plan().newKey();
    return key.filter(planned -> new KeyUpdates(searched.collection(), planned).ruleItOut())
            .isPresent()
        || key.flatMap(asPublished.choice()::trialOf)
            .flatMap(planned -> searched.best().filter(planned::scattersMainQueryUnlike))
            .isPresent();
  }

  /** An alert's minutes may hold only one value of a hand-over that the whole evidence shows. */
  private static Problems withHandOvers(Problems firing, Optional<Trial> current) {
    return firing.isEmpty()
        ? firing
        : firing.withFaults(
            faultsOf(current).filter(KeyFault.HandsOver.class::isInstance).toList());
  }

  private static Stream<KeyFault> faultsOf(Optional<Trial> current) {
    return current.stream()
        .flatMap(trial -> trial.symptoms().stream())
        .flatMap(symptom -> KeyFault.behind(symptom).stream());
  }
}
