package io.shardwatch.model.keys;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.reads.Reach;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The current key, the user's candidates and the repairs, each tried, and the best of them.
 *
 * @param faults what is known to be wrong with the current key, beyond what its trial shows
 */
public record KeyChoice(CollectionEvidence collection, List<KeyFault> faults, List<Trial> trials) {
  /** Differences smaller than these are noise, or not worth a larger change. */
  private static final double BROADCAST_TOLERANCE = 0.2;

  private static final double BUSIEST_TOLERANCE = 1.4;
  private static final double LARGEST_VALUE_TOLERANCE = 2;

  /** A sample cannot tell smaller shares apart. */
  private static final double SMALL_VALUE_SHARE = 0.01;

  public static KeyChoice among(CollectionEvidence collection, List<KeyFault> faults) {
    Map<KeyPattern, Trial> trials = new LinkedHashMap<>();
    BiConsumer<Optional<KeyEvidence>, Trial.Origin> attempt =
        (found, origin) ->
            found.ifPresent(
                evidence ->
                    trials.computeIfAbsent(
                        evidence.pattern(), key -> KeyTrial.of(collection, evidence, origin)));
    tryCurrent(collection).ifPresent(trial -> trials.put(trial.pattern(), trial));
    collection
        .candidates()
        .forEach(
            key ->
                attempt.accept(KeyEvidence.of(key, collection.tracked()), Trial.Origin.CANDIDATE));
    if (collection.ids().findAny().isPresent()) {
      List<KeyPattern> faulty =
          trials.values().stream()
              .filter(trial -> !trial.findings().isEmpty())
              .map(Trial::pattern)
              .toList();
      Repairs.of(collection, faulty)
          .forEach(
              key ->
                  attempt.accept(
                      KeyEvidence.assuming(key, collection.tracked()), Trial.Origin.SUGGESTED));
    }
    return new KeyChoice(collection, faults, List.copyOf(trials.values()));
  }

  /** The current key alone; empty without one, or without traffic that shows it. */
  public static Optional<Trial> tryCurrent(CollectionEvidence collection) {
    return Optional.ofNullable(collection.currentKey())
        .flatMap(key -> KeyEvidence.of(key, collection.tracked()))
        .map(evidence -> KeyTrial.of(collection, evidence, Trial.Origin.CURRENT));
  }

  /**
   * First by what rules keys out, then by targeting, safety and evenness, then by cost, and last by
   * room to grow.
   */
  public Optional<Trial> best() {
    List<Trial> left = trials.stream().filter(key -> objectionsTo(key).isEmpty()).toList();
    KeyPattern current = collection.currentKey();
    if (collection.queries().isEmpty() && current != null) {
      left = preferring(left, key -> key.pattern().fields().get(0).equals(current.fields().get(0)));
    }
    double fewestBroadcasts = left.stream().mapToDouble(this::broadcastShare).min().orElse(0);
    left = preferring(left, key -> broadcastShare(key) <= fewestBroadcasts + BROADCAST_TOLERANCE);
    left = preferring(left, key -> !new WriteFilters(collection).areKnownToLack(key.pattern()));
    double evenest =
        left.stream().mapToDouble(key -> key.prediction().attainableShare()).min().orElse(0);
    left =
        preferring(left, key -> key.prediction().attainableShare() <= BUSIEST_TOLERANCE * evenest);
    List<Trial> equals = preferring(left, key -> collection.isRefinedBy(key.pattern()));
    // Room to grow is no reason to leave a sound key, or to pass over those that were asked for.
    List<Trial> first = preferring(equals, key -> key.origin() == equals.get(0).origin());
    return first.stream()
        .filter(key -> first.stream().noneMatch(other -> jamsSooner(key, other)))
        .findFirst();
  }

  /** Whether a key's largest value becomes too large to move at a clearly smaller size. */
  public static boolean jamsSooner(Trial key, Trial other) {
    return key.largestValueShare()
        > Math.max(SMALL_VALUE_SHARE, LARGEST_VALUE_TOLERANCE * other.largestValueShare());
  }

  public Optional<Trial> trialOf(@Nullable KeyPattern key) {
    return trials.stream().filter(trial -> trial.pattern().equals(key)).findFirst();
  }

  public List<Objection> objectionsTo(Trial key) {
    List<Objection> objections = new ArrayList<>();
    KeyPattern current = collection.currentKey();
    if (!key.findings().isEmpty()) {
      objections.add(Objection.RAISES_ALERTS);
    } else if (current != null
        && !faults.stream().allMatch(fault -> fault.mayBeCuredBy(key.pattern(), current))) {
      objections.add(Objection.KEEPS_THE_FAULT);
    }
    if (key.checks().stream().anyMatch(check -> check.result() == Check.Result.BLOCKS)) {
      objections.add(Objection.FAILS_A_CHECK);
    }
    if (objections.isEmpty() && key.handsOver()) {
      objections.add(Objection.HANDS_OVER);
    }
    if (objections.isEmpty() && staysUneven(key.prediction())) {
      objections.add(Objection.STAYS_UNEVEN);
    }
    if (scattersMainQuery(key) && !trials.stream().allMatch(this::scattersMainQuery)) {
      objections.add(Objection.SCATTERS_THE_MAIN_QUERY);
    }
    return objections;
  }

  public double broadcastShare(Trial key) {
    return Reach.shareOf(collection.queries(), key.queries(), Reach::broadcast);
  }

  private boolean staysUneven(Trial.Prediction prediction) {
    return collection.shards().size() > 1
        && prediction.attainableShare()
            >= Math.max(
                2 * collection.maxShare(), Math.min(0.99, 1.3 * prediction.leastPossibleShare()))
        && prediction.leastPossibleShare() < 0.9;
  }

  /** The main query is the set of fields that is filtered on most often. */
  private boolean scattersMainQuery(Trial key) {
    List<CollectionDetails.Query> queries = collection.queries();
    Map<Set<String>, List<Integer>> byShape =
        IntStream.range(0, queries.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> queries.get(i).parsed().keySet(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return byShape.values().stream()
        .max(
            Comparator.comparingDouble(
                shape -> shape.stream().mapToDouble(i -> queries.get(i).count()).sum()))
        .filter(
            main ->
                Reach.shareOf(
                        main.stream().map(queries::get).toList(),
                        main.stream().map(key.queries()::get).toList(),
                        Reach::broadcast)
                    > 0.5)
        .isPresent();
  }

  private static List<Trial> preferring(List<Trial> keys, Predicate<Trial> wanted) {
    return keys.stream().anyMatch(wanted) ? keys.stream().filter(wanted).toList() : keys;
  }
}
