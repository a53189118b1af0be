package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a key's inserts move in time.
 *
 * @param rows how many were sampled
 * @param fronts each on rows of its own
 * @param busiest of those that can heat a shard
 */
public record Trend(int rows, List<Front> fronts, @Nullable Front busiest) {
  /** A slow edge is also a hand-over, which says more: that no hash would cure it. */
  private static final double HAND_OVER_BONUS = 1.25;

  /** A value is divided if no shard takes this much of its latest rows. */
  private static final double UNDIVIDED = 0.6;

  private static final int LATEST_ROWS = 30;

  public static Trend of(Timeline inserts, Precedent precedent) {
    List<Front> found = new ArrayList<>(new HandOvers(inserts, precedent).find());
    var byKey = new KeyOrder(inserts);
    found.addAll(EdgeFinder.frontsIn(byKey));
    SortedRuns.in(inserts, byKey).ifPresent(found::add);
    found.sort(
        Comparator.comparingDouble(
            front -> -front.edge().share() * (front.edge().handsOver() ? HAND_OVER_BONUS : 1)));
    List<Front> fronts = new ArrayList<>();
    Set<Long> taken = new HashSet<>();
    for (Front front : found) {
      List<Long> draws = front.rows().stream().map(Row::draw).toList();
      if (2 * draws.stream().filter(taken::contains).count() < draws.size()) {
        fronts.add(front);
        taken.addAll(draws);
      }
    }
    return new Trend(inserts.size(), fronts, busiestOf(fronts.stream()));
  }

  /**
   * For a collection's own key, whose rows name their real shards. An edge heats nothing if the
   * other shards have edges like it, or if its present value has been divided among them.
   */
  public Trend asPlacedOn(int shards) {
    List<Front> whole = fronts.stream().filter(front -> !isDivided(front)).toList();
    Map<String, Double> byShard = new HashMap<>();
    whole.forEach(front -> byShard.merge(front.edge().shard(), front.edge().share(), Double::sum));
    return new Trend(
        rows,
        whole,
        busiestOf(
            whole.stream().filter(front -> !isMatched(front.edge().shard(), byShard, shards))));
  }

  public @Nullable Edge edge() {
    return busiest == null ? null : busiest.edge();
  }

  /** Of the whole key: an edge inside a prefix does not count. */
  public Direction direction(long inserts, double minShare) {
    if (inserts < Direction.MIN_INSERTS) {
      return Direction.UNKNOWN;
    }
    return busiest != null
            && busiest.edge().prefix().size() == 0
            && busiest.edge().share() >= minShare
        ? busiest.direction()
        : Direction.NONE;
  }

  /** The values, or prefixes, that are busy only until the next takes over. */
  public Set<KeyValue> passingValues() {
    return fronts.stream()
        .filter(front -> front.edge().handsOver())
        .flatMap(front -> front.values().stream())
        .collect(Collectors.toSet());
  }

  /** By draw, the rows whose like would now go to the head of a front with at least that share. */
  public Map<Long, Row> heads(double minShare) {
    Map<Long, Row> heads = new HashMap<>();
    for (Front front : fronts) {
      if (front.edge().share() >= minShare) {
        // Where several values are busy at once, the head takes only its part of their rows.
        double step = Math.max(1, front.rows().size() / (front.edge().share() * rows));
        for (int i = 0; i * step < front.rows().size(); i++) {
          heads.put(front.rows().get((int) (i * step)).draw(), front.head());
        }
      }
    }
    return heads;
  }

  private static @Nullable Front busiestOf(Stream<Front> fronts) {
    return fronts.max(Comparator.comparingDouble(front -> front.edge().share())).orElse(null);
  }

  private static boolean isDivided(Front front) {
    KeyValue present = front.valueOf(front.head());
    if (!front.edge().handsOver() || present.size() == front.head().key().size()) {
      return false;
    }
    List<Row> own =
        front.rows().stream().filter(row -> front.valueOf(row).equals(present)).toList();
    return own.size() >= LATEST_ROWS
        && own.subList(own.size() - LATEST_ROWS, own.size()).stream()
            .collect(Collectors.groupingBy(Row::shard, Collectors.counting()))
            .values()
            .stream()
            .allMatch(count -> count < UNDIVIDED * LATEST_ROWS);
  }

  /** Whether most other shards have over half as much on edges. */
  private static boolean isMatched(String shard, Map<String, Double> byShard, int shards) {
    double own = byShard.getOrDefault(shard, 0.0);
    long peers = byShard.values().stream().filter(share -> 2 * share > own).count() - 1;
    return 2 * peers > shards - 1;
  }
}
