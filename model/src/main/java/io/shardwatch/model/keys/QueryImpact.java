package io.shardwatch.model.keys;

import io.shardwatch.model.facts.reads.Reach;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a new key does to the known filters, against today's key. Shares are of all of them, by how
 * often they run.
 *
 * @param harmed the worst harm first, and then the most frequent
 * @param narrowedShare of those that would reach fewer shards
 */
public record QueryImpact(List<Harmed> harmed, double narrowedShare) {
  /** From the worst on. */
  public enum Harm {
    FAILS,
    /** A write of unknown kind, which fails if it is one that needs the whole key. */
    MAY_FAIL,
    SCATTERS
  }

  /**
   * The filters on the same fields that fare alike.
   *
   * @param example the most frequent of them
   */
  public record Harmed(
      Harm harm, Query example, double share, Reach.Spread before, Reach.Spread after) {
    private Harmed plus(Harmed other) {
      Query commoner = other.example.count() > example.count() ? other.example : example;
      return new Harmed(harm, commoner, share + other.share, before, after);
    }
  }

  /** Empty with no known filters, or for a key that was not tried. */
  public static Optional<QueryImpact> of(KeyChoice choice, KeyPattern key) {
    CollectionEvidence collection = choice.collection();
    List<Query> queries = collection.queries();
    double all = queries.stream().mapToDouble(Query::count).sum();
    Trial next = choice.trialOf(key).orElse(null);
    Trial current = choice.trialOf(collection.currentKey()).orElse(null);
    if (all <= 0 || next == null || (current == null && collection.currentKey() != null)) {
      return Optional.empty();
    }
    Map<List<?>, Harmed> groups = new LinkedHashMap<>();
    double narrowed = 0;
    for (int i = 0; i < queries.size(); i++) {
      Query query = queries.get(i);
      Reach.Spread before =
          current == null ? Reach.Spread.SINGLE : current.queries().get(i).spread();
      Reach.Spread after = next.queries().get(i).spread();
      Harm harm = harmTo(query, collection, key, after.compareTo(before) > 0);
      if (harm != null) {
        groups.merge(
            Arrays.asList(
                harm, query.write(), query.kind(), query.parsed().keySet(), before, after),
            new Harmed(harm, query, query.count() / all, before, after),
            Harmed::plus);
      } else if (after.compareTo(before) < 0) {
        narrowed += query.count() / all;
      }
    }
    List<Harmed> harmed = new ArrayList<>(groups.values());
    harmed.sort(Comparator.comparing(Harmed::harm).thenComparingDouble(group -> -group.share));
    return Optional.of(new QueryImpact(List.copyOf(harmed), narrowed));
  }

  public double shareOf(Harm harm) {
    return harmed.stream().filter(group -> group.harm == harm).mapToDouble(Harmed::share).sum();
  }

  private static @Nullable Harm harmTo(
      Query query, CollectionEvidence collection, KeyPattern key, boolean widens) {
    var alone =
        new WriteFilters(
            collection.knowing(collection.details().withQueries(List.of(query)), null));
    if (alone.check(key).result() == Check.Result.BLOCKS) {
      return Harm.FAILS;
    }
    if (query.kind() == null && alone.areKnownToLack(key)) {
      return Harm.MAY_FAIL;
    }
    return widens ? Harm.SCATTERS : null;
  }
}
