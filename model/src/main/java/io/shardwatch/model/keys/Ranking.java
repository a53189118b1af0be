package io.shardwatch.model.keys;

import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Orders keys by one objective: the busiest shard's {@linkplain Trial#load load}, then the room to
 * grow, then the cost of the change.
 *
 * @param faults what is known to be wrong with the current key, beyond what its trial shows
 * @param current its trial, if it has one
 */
public record Ranking(
    CollectionEvidence collection, List<KeyFault> faults, @Nullable Trial current) {
  /** Loads that differ by less than this factor count as equal. */
  static final double SAME_LOAD = 1.06;

  /** A change cannot be taken back, so a sound key stays unless its load is this much higher. */
  private static final double WORTH_A_CHANGE = 1.4;

  /** Of the queries. Beside a very large tenant, these hardly add to the busiest shard's load. */
  private static final double FEW_BROADCASTS = 0.2;

  /** A sample cannot tell smaller shares apart. */
  static final double SMALL_VALUE_SHARE = 0.01;

  /** Those that nothing rules out, the best first. */
  List<Trial> ranked(Collection<Trial> trials) {
    List<Trial> left =
        new ArrayList<>(
            byCost(trials.stream().filter(key -> objectionsTo(key).isEmpty()).toList()));
    List<Trial> ranked = new ArrayList<>();
    while (!left.isEmpty()) {
      Trial next = bestOf(left);
      ranked.add(next);
      left.removeIf(key -> key.pattern().equals(next.pattern()));
    }
    return ranked;
  }

  /** The cheapest change first. */
  List<Trial> byCost(List<Trial> trials) {
    KeyPattern key = collection.currentKey();
    var filters = new WriteFilters(collection);
    Set<KeyPattern> lacking =
        trials.stream()
            .map(Trial::pattern)
            .filter(filters::areKnownToLack)
            .collect(Collectors.toSet());
    // Without known queries, the current key or else the user's are the only hint of what they
    // name.
    Set<String> hinted =
        (key == null ? collection.candidates() : List.of(key))
            .stream()
                .filter(any -> collection.queries().isEmpty())
                .map(given -> given.fields().get(0))
                .collect(Collectors.toSet());
    return trials.stream()
        .sorted(
            first(trial -> trial.origin() == Trial.Origin.CURRENT)
                .thenComparing(first(trial -> !lacking.contains(trial.pattern())))
                .thenComparing(first(trial -> collection.isRefinedBy(trial.pattern())))
                .thenComparingLong(trial -> Math.round(trial.broadcastShare() / FEW_BROADCASTS))
                .thenComparing(first(trial -> hinted.contains(trial.pattern().fields().get(0))))
                .thenComparing(first(trial -> trial.origin() == Trial.Origin.CANDIDATE))
                .thenComparingLong(
                    trial ->
                        collection.newFieldsOf(trial.pattern()).stream()
                            .filter(field -> !field.equals("_id"))
                            .count())
                .thenComparingInt(trial -> trial.pattern().size())
                .thenComparing(
                    first(
                        trial ->
                            trial.has(Check.Topic.SUPPORTING_INDEX, Check.Result.OK)
                                && !trial.pattern().equals(KeyPattern.ID)))
                // A hash stays even if the values should begin to rise.
                .thenComparing(
                    first(
                        trial ->
                            trial.origin() == Trial.Origin.CANDIDATE
                                || trial.pattern().hashedField() == trial.pattern().size() - 1)))
        .toList();
  }

  public static boolean isHeavier(Trial key, Trial other) {
    return key.load() > SAME_LOAD * other.load();
  }

  public List<Objection> objectionsTo(Trial key) {
    List<Objection> objections = new ArrayList<>();
    KeyPattern now = collection.currentKey();
    if (!key.findings().isEmpty()) {
      objections.add(Objection.RAISES_ALERTS);
    } else if (now != null
        && !faults.stream().allMatch(fault -> fault.mayBeCuredBy(key.pattern(), now))) {
      objections.add(Objection.KEEPS_THE_FAULT);
    }
    if (key.isBlocked()) {
      objections.add(Objection.FAILS_A_CHECK);
    }
    if (objections.isEmpty() && key.handsOver()) {
      objections.add(Objection.HANDS_OVER);
    }
    if (objections.isEmpty() && staysUneven(key.prediction())) {
      objections.add(Objection.STAYS_UNEVEN);
    }
    if (current != null && key.scattersMainQueryUnlike(current)) {
      objections.add(Objection.SCATTERS_THE_MAIN_QUERY);
    }
    return objections;
  }

  private static Trial bestOf(List<Trial> byCost) {
    double least = byCost.stream().mapToDouble(Trial::load).min().orElseThrow();
    Trial cheapest = byCost.get(0);
    if (cheapest.origin() == Trial.Origin.CURRENT && cheapest.load() <= WORTH_A_CHANGE * least) {
      return cheapest;
    }
    List<Trial> equals = byCost.stream().filter(key -> key.load() <= SAME_LOAD * least).toList();
    Trial roomiest = Collections.min(equals, Comparator.comparingDouble(Trial::largestValueShare));
    return equals.stream().filter(key -> !jamsSooner(key, roomiest)).findFirst().orElseThrow();
  }

  /** Whether a key's largest value becomes too large to move at under half the size. */
  public static boolean jamsSooner(Trial key, Trial other) {
    return key.largestValueShare() > Math.max(SMALL_VALUE_SHARE, 2 * other.largestValueShare());
  }

  private boolean staysUneven(Trial.Prediction prediction) {
    return collection.shards().size() > 1
        && prediction.attainableShare()
            >= Math.max(
                2 * collection.maxShare(), Math.min(0.99, 1.3 * prediction.leastPossibleShare()))
        && prediction.leastPossibleShare() < 0.9;
  }

  private static Comparator<Trial> first(Predicate<Trial> wanted) {
    return Comparator.comparing(trial -> !wanted.test(trial));
  }
}
