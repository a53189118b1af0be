package io.shardwatch.model.facts.trend;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.BsonValue;

/**
 * Finds the edges in a uniform sample of inserts.
 *
 * <p>With the sample in key order, an edge is a run of rows whose key rank and time rank correlate.
 * The run with the most significant correlation has exactly the edge's extent: rows outside dilute
 * it, and leaving rows out loses evidence. Skewed clocks only loosen the correlation. Equal keys
 * share a rank, so they show no trend, and each small tenant is a run too short to matter.
 */
public final class EdgeFinder {
  /** Correlation times the root of the run's length. Noise reaches about 4 over all runs tried. */
  private static final double MIN_SIGNIFICANCE = 5;

  /** No correlation is above 1, so fewer cannot reach that. */
  private static final double MIN_ROWS = MIN_SIGNIFICANCE * MIN_SIGNIFICANCE;

  private static final int MAX_CUTS = 160;
  private static final int MAX_RUNS = 24;

  /**
   * How much later the run's last tenth must be than its first, as a share of the run. Load that
   * passes from one fixed range to another reaches 0.5 at most; a clean edge reaches 0.9.
   */
  private static final double MIN_SWEEP = 0.55;

  /** How far each quarter of the time must move on, as a share of the run. A clean edge: 0.25. */
  private static final double MIN_ADVANCE = 0.04;

  private record Run(int from, int to, double significance) {
    int length() {
      return to - from;
    }
  }

  private final KeyOrder byKey;
  private final double[] keyRanks;
  private final double[] timeRanks;
  private final RunCorrelation correlation;
  private final int[] cuts;

  private EdgeFinder(KeyOrder inserts) {
    byKey = inserts;
    keyRanks = byKey.keyRanks();
    timeRanks = byKey.timeRanks();
    correlation = new RunCorrelation(keyRanks, timeRanks);
    cuts = cutsBetweenValues();
  }

  public static List<Front> frontsIn(Timeline writes) {
    return frontsIn(new KeyOrder(writes));
  }

  static List<Front> frontsIn(KeyOrder inserts) {
    return inserts.size() < MIN_ROWS ? List.of() : new EdgeFinder(inserts).edges();
  }

  private List<Front> edges() {
    List<Front> edges = new ArrayList<>();
    Map<List<Object>, Front> clockEdges = new LinkedHashMap<>();
    Deque<Run> unsearched = new ArrayDeque<>(List.of(new Run(0, byKey.size(), 0)));
    int found = 0;
    while (found < MAX_RUNS && !unsearched.isEmpty()) {
      Run span = unsearched.remove();
      Run run = mostSignificantRun(span);
      if (Math.abs(run.significance) < MIN_SIGNIFICANCE) {
        continue;
      }
      found++;
      unsearched.add(new Run(span.from, run.from, 0));
      unsearched.add(new Run(run.to, span.to, 0));
      if (sweeps(run) && keepsAdvancing(run)) {
        Front front = toFront(run);
        Edge edge = front.edge();
        if (isClock(byKey.position((run.from + run.to) / 2).field(edge.prefix().size()))) {
          // Clients whose clocks are further apart than the window draw parallel runs of one edge.
          clockEdges.merge(List.of(edge.direction(), edge.prefix()), front, Front::plus);
        } else {
          edges.add(front);
        }
      }
    }
    edges.addAll(clockEdges.values());
    return edges;
  }

  private Run mostSignificantRun(Run span) {
    int[] inside = Arrays.stream(cuts).filter(cut -> cut >= span.from && cut <= span.to).toArray();
    var best = new Run(span.from, span.from, 0);
    for (int i = 0; i < inside.length; i++) {
      for (int j = i + 1; j < inside.length; j++) {
        if (correlation.isSurelyBelow(MIN_SIGNIFICANCE, inside[i], inside[j])) {
          continue;
        }
        double significance =
            correlation.over(inside[i], inside[j]) * Math.sqrt(inside[j] - inside[i]);
        if (Math.abs(significance) > Math.abs(best.significance)) {
          best = new Run(inside[i], inside[j], significance);
        }
      }
    }
    return best;
  }

  /** An edge leaves old keys behind and reaches new ones. */
  private boolean sweeps(Run run) {
    long[] doubled =
        Arrays.stream(timeRanks, run.from, run.to).mapToLong(rank -> (long) (2 * rank)).toArray();
    int[] order = Sorting.order(doubled, (a, b) -> 0);
    double[] times = Ranks.of(order, place -> doubled[order[place]] == doubled[order[place - 1]]);
    int tenth = Math.max(1, run.length() / 10);
    double sweep = mean(times, times.length - tenth, times.length) - mean(times, 0, tenth);
    return Math.signum(run.significance) * sweep >= MIN_SWEEP * run.length();
  }

  /** An edge moves all the time, where a shift in load moves once. */
  private boolean keepsAdvancing(Run run) {
    double[] keysInTimeOrder =
        IntStream.range(run.from, run.to)
            .boxed()
            .sorted(
                Comparator.<Integer>comparingDouble(i -> timeRanks[i])
                    .thenComparingLong(i -> byKey.row(i).draw()))
            .mapToDouble(i -> keyRanks[i])
            .toArray();
    int quarter = run.length() / 4;
    return IntStream.range(1, 4)
        .allMatch(
            q -> {
              double advance =
                  mean(keysInTimeOrder, q * quarter, (q + 1) * quarter)
                      - mean(keysInTimeOrder, (q - 1) * quarter, q * quarter);
              return Math.signum(run.significance) * advance >= MIN_ADVANCE * run.length();
            });
  }

  private Front toFront(Run run) {
    // The ends of a run may hold a few of its neighbours' rows.
    int margin = run.length() / 5;
    int low = run.from + margin;
    int shared = byKey.position(low).sharedFields(byKey.position(run.to - 1 - margin));
    boolean rising = run.significance > 0;
    // The newest rows at the far end would be those of a neighbouring edge.
    Row latest =
        IntStream.range(rising ? low : run.from, rising ? run.to : run.to - margin)
            .filter(place -> byKey.position(low).sharedFields(byKey.position(place)) >= shared)
            .mapToObj(byKey::row)
            .max(Comparator.comparing(Row::time))
            .orElseThrow();
    Direction direction = rising ? Direction.RISING : Direction.FALLING;
    return new Front(
        new Edge(
            direction,
            (double) run.length() / byKey.size(),
            byKey.row(low).key().prefix(shared),
            latest.shard()),
        direction,
        IntStream.range(run.from, run.to).mapToObj(byKey::row).toList(),
        latest);
  }

  private int[] cutsBetweenValues() {
    int spacing = Math.max(1, byKey.size() / MAX_CUTS);
    IntStream.Builder found = IntStream.builder().add(0);
    int last = 0;
    for (int i = 1; i < byKey.size(); i++) {
      if (i - last >= spacing && keyRanks[i] != keyRanks[i - 1]) {
        found.add(i);
        last = i;
      }
    }
    return found.add(byKey.size()).build().toArray();
  }

  static boolean isClock(BsonValue value) {
    return value.isDateTime() || value.isObjectId() || value.isTimestamp();
  }

  private static double mean(double[] values, int from, int to) {
    return Arrays.stream(values, from, to).average().orElse(0);
  }
}
