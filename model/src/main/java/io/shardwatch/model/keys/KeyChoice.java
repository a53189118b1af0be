package io.shardwatch.model.keys;

import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The current key, the user's candidates and the best that a search has found, each tried in full.
 *
 * @param trials in that order
 * @param fields those that the evidence shows
 * @param searched how many keys the search has kept
 */
public record KeyChoice(
    CollectionEvidence collection,
    Ranking ranking,
    List<Trial> trials,
    List<String> fields,
    int searched) {
  /** Of sound keys, each with another first field. */
  private static final int SHOWN = 3;

  public static KeyChoice among(CollectionEvidence collection, List<KeyFault> faults) {
    KeyBench bench = KeyBench.of(collection).orElse(null);
    if (bench == null) {
      return new KeyChoice(
          collection, new Ranking(collection, faults, null), List.of(), List.of(), 0);
    }
    Map<KeyPattern, Trial> trials = new LinkedHashMap<>();
    Consumer<KeyPattern> tryInFull =
        key -> trials.computeIfAbsent(key, any -> bench.trialOf(key).orElse(null));
    Stream.concat(Stream.ofNullable(collection.currentKey()), collection.candidates().stream())
        .forEach(tryInFull);
    Trial current = trials.get(collection.currentKey());

    var ranking = new Ranking(bench.collection(), faults, current);
    List<Trial> found = KeySearch.run(bench.roughly(), ranking);
    finalists(found, ranking).forEach(tryInFull);
    nextToMind(found, ranking, trials.values()).forEach(tryInFull);
    return new KeyChoice(
        collection, ranking, shown(trials.values(), ranking), bench.table().fields(), found.size());
  }

  /** The current key alone; empty without one, or without traffic that shows it. */
  public static Optional<Trial> tryCurrent(CollectionEvidence collection) {
    return Optional.ofNullable(collection.currentKey())
        .flatMap(key -> KeyBench.of(collection).flatMap(bench -> bench.trialOf(key)));
  }

  /** With a trial of one more key, if the evidence shows it. */
  public KeyChoice including(KeyPattern key) {
    return trialOf(key).isPresent()
        ? this
        : new KeyChoice(
            collection,
            ranking,
            Stream.concat(
                    trials.stream(),
                    KeyBench.of(collection).flatMap(bench -> bench.trialOf(key)).stream())
                .toList(),
            fields,
            searched);
  }

  /**
   * Without a second search, if this one was of the same evidence and looked past the current key.
   */
  @SuppressWarnings("ReferenceEquality") // Comparing a week of sketches would cost as much.
  public KeyChoice reusedFor(CollectionEvidence evidence, List<KeyFault> faults) {
    var reranked =
        new KeyChoice(
            collection,
            new Ranking(ranking.collection(), faults, ranking.current()),
            trials,
            fields,
            searched);
    return evidence == collection
            && !keepsTheKey()
            && reranked.best().isPresent() == best().isPresent()
        ? reranked
        : among(evidence, faults);
  }

  public boolean keepsTheKey() {
    return best().filter(best -> best.origin() == Trial.Origin.CURRENT).isPresent();
  }

  /** Each shard's share of the writes, as the ranges are placed now. */
  public Map<String, Double> presentShares() {
    return trialOf(collection.currentKey())
        .map(trial -> trial.prediction().writeShares())
        .orElse(Map.of());
  }

  public Optional<Trial> best() {
    return ranking.ranked(trials).stream().findFirst();
  }

  public Optional<Trial> trialOf(@Nullable KeyPattern key) {
    return trials.stream().filter(trial -> trial.pattern().equals(key)).findFirst();
  }

  public List<Objection> objectionsTo(Trial key) {
    return ranking.objectionsTo(key);
  }

  /** The candidates of which the evidence does not show how they would spread the writes. */
  public List<KeyPattern> untried() {
    return collection.candidates().stream().filter(key -> trialOf(key).isEmpty()).toList();
  }

  /**
   * The keys that a reader would think of next: a refine, or a few that came closest where there is
   * no good key.
   */
  private static List<KeyPattern> nextToMind(
      List<Trial> found, Ranking ranking, Collection<Trial> shown) {
    Trial best = ranking.ranked(shown).stream().findFirst().orElse(null);
    CollectionEvidence collection = ranking.collection();
    List<Trial> cheapest =
        ranking.byCost(found).stream()
            .filter(key -> key.origin() == Trial.Origin.SUGGESTED)
            .sorted(Comparator.comparingInt(key -> key.findings().size() + key.blocks().size()))
            .toList();
    Stream<Trial> next =
        best != null
            ? cheapest.stream().filter(key -> isTheRefineToExplain(key, best, collection)).limit(1)
            : Stream.concat(
                cheapest.stream().filter(key -> !key.isBlocked()).limit(2),
                cheapest.stream().filter(Trial::isBlocked).limit(SHOWN));
    return next.map(Trial::pattern).toList();
  }

  /** One that loses to a reshard, or the usual one with a hashed {@code _id} if that is blocked. */
  private static boolean isTheRefineToExplain(
      Trial key, Trial best, CollectionEvidence collection) {
    return collection.isRefinedBy(key.pattern())
        && best.origin() != Trial.Origin.CURRENT
        && (!collection.isRefinedBy(best.pattern())
            || (key.isBlocked() && key.pattern().hashes("_id")));
  }

  private static List<KeyPattern> finalists(List<Trial> found, Ranking ranking) {
    List<Trial> ranked = ranking.ranked(found);
    List<Trial> finalists = new ArrayList<>(bestByFirstField(ranked));
    // Heavy values fall into other ranges under a hash, and a rough trial cannot tell which is
    // better.
    ranked.stream()
        .filter(
            key -> firstFieldOf(key).equals(firstFieldOf(ranked.get(0))) && key.queryLoad() != null)
        .filter(
            key ->
                (key.pattern().hashedField() == 0) != (ranked.get(0).pattern().hashedField() == 0))
        .limit(1)
        .forEach(finalists::add);
    return finalists.stream().map(Trial::pattern).toList();
  }

  /** Of the suggestions, a sound one only if it is the best with its first field. */
  private static List<Trial> shown(Collection<Trial> trials, Ranking ranking) {
    List<Trial> best = bestByFirstField(ranking.ranked(trials));
    Predicate<Trial> suggested = key -> key.origin() == Trial.Origin.SUGGESTED;
    return Stream.of(
            trials.stream().filter(suggested.negate()),
            best.stream().filter(suggested),
            trials.stream()
                .filter(suggested)
                .filter(
                    key -> best.stream().noneMatch(other -> other.pattern().equals(key.pattern())))
                .filter(
                    key ->
                        best.isEmpty()
                            || isTheRefineToExplain(key, best.get(0), ranking.collection())))
        .flatMap(keys -> keys)
        .toList();
  }

  private static List<Trial> bestByFirstField(List<Trial> ranked) {
    Map<String, Trial> best = new LinkedHashMap<>();
    ranked.forEach(key -> best.putIfAbsent(firstFieldOf(key), key));
    return best.values().stream().limit(SHOWN).toList();
  }

  private static String firstFieldOf(Trial key) {
    return key.pattern().fields().get(0);
  }
}
