package io.shardwatch.model.keys;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.reads.Targeting;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;

/**
 * Finds the keys that are worth a full trial. It starts from single fields, and adds a field
 * wherever that could make a key better than the best so far.
 *
 * <p>A field that no query or index names can only divide the documents. The few that divide them
 * best do all that any other could, so only those are tried.
 */
final class KeySearch {
  private static final int MAX_FIELDS = 3;
  private static final int MAX_NAMED = 10;
  private static final int DIVIDERS = 3;

  /** Where heavy values happen to lie among the others changes a load by up to this factor. */
  private static final double LUCK = 1.15;

  /** A field that fewer name narrows too little to be worth a place in the key. */
  private static final double FEW_QUERIES = 0.25;

  /** Bounds the time. The most promising keys are extended first. */
  private static final int MAX_TRIALS = 160;

  private final KeyBench bench;
  private final CollectionEvidence collection;
  private final Ranking ranking;
  private final Map<KeyPattern, Optional<Trial>> tried = new LinkedHashMap<>();
  private final Queue<Trial> stems;

  /** The fields that occur together in a query, an index or a given key, the likeliest first. */
  private final List<List<String>> groups;

  private double leastLoad = Double.POSITIVE_INFINITY;

  private KeySearch(KeyBench bench, Ranking ranking) {
    this.bench = bench;
    this.ranking = ranking;
    collection = bench.collection();
    stems =
        new PriorityQueue<>(
            Comparator.<Trial, Boolean>comparing(key -> key.origin() != Trial.Origin.CURRENT)
                .thenComparingDouble(Trial::broadcastShare)
                .thenComparingInt(key -> key.pattern().size())
                .thenComparingDouble(Trial::load)
                .thenComparing(key -> key.pattern().toString()));
    groups =
        Stream.of(
                Stream.ofNullable(collection.currentKey()).map(KeyPattern::fields),
                collection.uniqueIndexes().stream(),
                bench.collection().queries().stream()
                    .map(
                        query ->
                            Stream.concat(
                                    Targeting.fieldsOf(query.parsed()),
                                    Stream.ofNullable(query.sortedBy()))
                                .toList()),
                collection.candidates().stream().map(KeyPattern::fields),
                requireNonNullElse(
                        collection.details().indexes(), List.<CollectionDetails.Index>of())
                    .stream()
                    .map(CollectionDetails.Index::fields))
            .flatMap(group -> group)
            .distinct()
            .toList();
  }

  /** The keys that it has tried, less the needless ones. */
  static List<Trial> run(KeyBench rough, Ranking ranking) {
    return new KeySearch(rough, ranking).run();
  }

  private List<Trial> run() {
    List<String> dividers = dividers();
    givenKeys().forEach(this::attempt);
    for (String field :
        Stream.concat(namedBeside(List.of()).stream(), dividers.stream()).toList()) {
      attempt(new KeyPattern(List.of(field), 0));
      attempt(new KeyPattern(List.of(field), -1));
    }
    while (!stems.isEmpty() && tried.size() < MAX_TRIALS) {
      Trial stem = stems.remove();
      KeyPattern key = stem.pattern();
      if (leastLoadAfter(stem) <= Ranking.SAME_LOAD * leastLoad) {
        Stream.concat(dividers.stream().limit(2), namedBeside(key.fields()).stream())
            .filter(field -> key.fields().stream().noneMatch(own -> KeyPattern.overlap(own, field)))
            .forEach(
                field -> {
                  attempt(key.then(field, key.hashedField() < 0));
                  attempt(key.then(field, false));
                });
      }
    }
    List<Trial> all = tried.values().stream().flatMap(Optional::stream).toList();
    List<Trial> sound = all.stream().filter(key -> ranking.objectionsTo(key).isEmpty()).toList();
    return all.stream()
        .filter(
            key ->
                key.origin() != Trial.Origin.SUGGESTED
                    || sound.stream().noneMatch(other -> isNeedlessBeside(key, other)))
        .toList();
  }

  /**
   * Luck alone must not add a field to a key, change its hash from the user's, or divide a tenant
   * by a field of few values. And a key that newly starts with such a field must earn it.
   */
  private boolean isNeedlessBeside(Trial key, Trial other) {
    List<String> fields = key.pattern().fields();
    if (collection.isRefinedBy(key.pattern()) && !collection.isRefinedBy(other.pattern())) {
      return false;
    }
    boolean close = other.load() <= LUCK * key.load();
    if (other.pattern().fields().get(0).equals(fields.get(0))
        && ((close && dividesLess(key, other))
            || (isPlainer(other, key) && (close || addsLittle(key, other))))) {
      return true;
    }
    KeyPattern current = collection.currentKey();
    return (current == null || !current.fields().get(0).equals(fields.get(0)))
        && startsCoarsely(key)
        && !startsCoarsely(other)
        && !Ranking.isHeavier(other, key)
        && !Ranking.jamsSooner(other, key)
        && other.broadcastShare() <= key.broadcastShare();
  }

  /** The user's own with the same fields, or one that does without some and has as much room. */
  private static boolean isPlainer(Trial key, Trial other) {
    List<String> own = key.pattern().fields();
    List<String> others = other.pattern().fields();
    return own.equals(others)
        ? key.origin() == Trial.Origin.CANDIDATE
        : own.size() < others.size()
            && others.containsAll(own)
            && !dividesLess(key, other)
            && !Ranking.jamsSooner(key, other);
  }

  /** Whether its further fields spread the writes no better, and few queries name them. */
  private boolean addsLittle(Trial key, Trial shorter) {
    List<String> further =
        key.pattern().fields().stream()
            .filter(field -> !shorter.pattern().fields().contains(field))
            .toList();
    double naming =
        collection.queries().stream()
            .filter(query -> Targeting.fieldsOf(query.parsed()).anyMatch(further::contains))
            .mapToDouble(CollectionDetails.Query::count)
            .sum();
    return !further.isEmpty()
        && shorter.prediction().attainableShare() <= LUCK * key.prediction().attainableShare()
        && naming
            < FEW_QUERIES
                * collection.queries().stream().mapToDouble(CollectionDetails.Query::count).sum();
  }

  /** By today's writes, which the stored data of a new tenant does not show. */
  private static boolean dividesLess(Trial key, Trial other) {
    return key.profile().heaviest().share()
        > Math.max(2 * Ranking.SMALL_VALUE_SHARE, 2 * other.profile().heaviest().share());
  }

  private boolean startsCoarsely(Trial key) {
    return tried
        .getOrDefault(new KeyPattern(key.pattern().fields().subList(0, 1), -1), Optional.empty())
        .filter(first -> first.findings().contains(AlertKind.LOW_CARDINALITY))
        .isPresent();
  }

  /** These may be longer than a key that is searched for, or have fields that no write shows. */
  private Stream<KeyPattern> givenKeys() {
    KeyPattern current = collection.currentKey();
    List<KeyPattern> keys = new ArrayList<>(collection.candidates());
    if (current != null) {
      keys.add(0, current);
      for (int field = current.size() - 1; field >= 0; field--) {
        keys.add(new KeyPattern(current.fields(), field));
        keys.add(current.withHashedIdAfter(field + 1));
      }
    }
    for (List<String> unique : collection.uniqueIndexes()) {
      keys.add(new KeyPattern(unique, unique.size() - 1));
      keys.add(
          new KeyPattern(
              unique,
              current == null || current.hashedField() >= unique.size()
                  ? -1
                  : current.hashedField()));
    }
    return keys.stream();
  }

  private void attempt(KeyPattern key) {
    if (tried.containsKey(key)) {
      return;
    }
    Optional<Trial> trial = bench.trialOf(key);
    tried.put(key, trial);
    trial.ifPresent(
        found -> {
          boolean sound = ranking.objectionsTo(found).isEmpty();
          leastLoad = sound ? Math.min(leastLoad, found.load()) : leastLoad;
          if (canBeExtended(found) && !(sound && isFine(found))) {
            stems.add(found);
          }
        });
  }

  /** No further field lifts a block, or stops an earlier one from following the clock. */
  private static boolean canBeExtended(Trial key) {
    return (key.pattern().size() < MAX_FIELDS || key.origin() != Trial.Origin.SUGGESTED)
        && !key.isBlocked()
        && key.evidence().unseen().isEmpty()
        && !key.findings().contains(AlertKind.MONOTONIC_KEY);
  }

  /** Whether there is nothing left for a further field to divide. */
  private static boolean isFine(Trial key) {
    return key.largestValueShare() <= Ranking.SMALL_VALUE_SHARE
        && key.profile().heaviest().share() <= Ranking.SMALL_VALUE_SHARE;
  }

  /** Whatever follows it. */
  private static double leastLoadAfter(Trial stem) {
    double even = stem.prediction().leastPossibleShare();
    QueryLoad queries = stem.queryLoad();
    return queries == null ? even : (even + queries.leastShare(even)) / 2;
  }

  /** The fields that occur together with any of some; all, if none is given. */
  private List<String> namedBeside(List<String> fields) {
    return groups.stream()
        .filter(group -> fields.isEmpty() || !Collections.disjoint(group, fields))
        .flatMap(List::stream)
        .filter(field -> !field.equals(CollectionDetails.OTHER_FIELD))
        .distinct()
        .limit(MAX_NAMED)
        .toList();
  }

  /** {@code _id}, and then the fields with the most values that a key could hash. */
  private List<String> dividers() {
    Map<String, Long> values = new LinkedHashMap<>();
    for (String field : bench.table().fields()) {
      var key = new KeyPattern(List.of(field), -1);
      KeyEvidence evidence = bench.table().under(key);
      KeySketch.FieldCounts counts = evidence.countsOf(field);
      if (counts.arrays() + counts.fractions() == 0
          && !new KeyUpdates(collection, key).ruleItOut()) {
        values.put(
            field,
            field.equals("_id")
                ? Long.MAX_VALUE
                : evidence.rows().stream().map(Row::key).distinct().count());
      }
    }
    return values.keySet().stream()
        .sorted(Comparator.comparing(values::get, Comparator.reverseOrder()))
        .limit(DIVIDERS + 1)
        .toList();
  }
}
