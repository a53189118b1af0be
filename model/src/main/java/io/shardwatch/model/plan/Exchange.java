package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.routing.Shard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes load from one shard to another: busy ranges go one way, and as many cold bytes come back as
 * keep the balancer from undoing it.
 *
 * @param zone that the busy ranges are in
 * @param mayPin whether to go on where there is nothing left to trade
 */
record Exchange(Balancer balancer, String from, String to, @Nullable String zone, boolean mayPin) {
  private static final int MAX_RUNS = 6;
  private static final int MAX_STRETCHES = 16;
  private static final int STARTS_PER_STRETCH = 12;
  private static final double ENOUGH = 0.9;
  private static final double MAX_OVERSHOOT = 1.15;

  /** A range that takes less of what is wanted is not worth its step. */
  private static final double MIN_GAIN = 0.05;

  /**
   * The best of many runs in a sample looks better than it is, which would spoil the prediction. So
   * a run is passed over only for one that is this much better.
   */
  private static final double CLEARLY_BETTER = 1.4;

  /**
   * What sending bytes costs.
   *
   * @param free how many need no trade
   * @param tradable how many more can be traded
   * @param loadPerByte the load that comes back with those
   */
  private record Price(double free, double tradable, double loadPerByte) {
    double gainOf(double load, double bytes) {
      return load - loadPerByte * Math.min(tradable, Math.max(0, bytes - free));
    }
  }

  /**
   * @param wanted the writes per second to hand over
   * @param inAll those that the source is to shed, to this shard and others
   */
  KeySpace shift(KeySpace start, double wanted, double inAll, Predicate<Piece> which) {
    KeySpace space = start;
    double before = start.loadOn(to);
    double got = 0;
    for (int runs = 0; runs < MAX_RUNS && got < ENOUGH * wanted; runs++) {
      KeySpace next = oneRun(space, wanted - got, inAll - got, which);
      double gained = next.loadOn(to) - before;
      if (gained - got < MIN_GAIN * wanted) {
        break;
      }
      space = next;
      got = gained;
    }
    return space;
  }

  private KeySpace oneRun(KeySpace space, double wanted, double inAll, Predicate<Piece> which) {
    List<Run> stretches =
        space.stretches(
            piece ->
                piece.shard().equals(from)
                    && piece.movable()
                    && !piece.traded()
                    && Objects.equals(piece.zone(), zone)
                    && which.test(piece));
    double free = space.isSized() ? balancer.freeBytes(space.bytes(), zone, from, to) : 0;
    List<Run> supply = space.isSized() ? coldStretches(space) : List.of();
    var price = new Price(free, supply.stream().mapToDouble(Run::bytes).sum(), 0);
    Run busy = busiestRun(space, stretches, wanted, inAll, price);
    if (busy == null) {
      return space;
    }
    List<Run> cold = coldestRuns(space, supply, busy.bytes() - free, wanted);
    if (!cold.isEmpty()) {
      double loadPerByte =
          cold.stream().mapToDouble(Run::load).sum() / cold.stream().mapToDouble(Run::bytes).sum();
      busy =
          busiestRun(space, stretches, wanted, inAll, new Price(free, price.tradable, loadPerByte));
      if (busy == null) {
        return space;
      }
      cold = coldestRuns(space, supply, busy.bytes() - free, wanted);
    }
    KeySpace after = space.with(busy, to, false);
    for (Run run : cold) {
      after = after.with(run, from, true);
    }
    return after;
  }

  /** The run that gains what is wanted, or else the most, for the fewest bytes. */
  private @Nullable Run busiestRun(
      KeySpace space, List<Run> stretches, double wanted, double inAll, Price price) {
    List<Run> runs = new ArrayList<>();
    List<Run> busiest =
        stretches.stream()
            .sorted(Comparator.comparingDouble(run -> -run.load()))
            .limit(MAX_STRETCHES)
            .toList();
    for (Run stretch : busiest) {
      runs.add(longestFrom(space, firstStart(space, stretch, inAll), stretch, wanted, price));
    }
    for (Run stretch : busiest) {
      for (int start : starts(space, stretch, stretch.load(), Piece::load)) {
        runs.add(longestFrom(space, start, stretch, wanted, price));
      }
    }
    ToDoubleFunction<Run> gain = run -> price.gainOf(run.load(), run.bytes());
    double most = Math.min(wanted, runs.stream().mapToDouble(gain).max().orElse(0));
    runs.removeIf(run -> most <= 0 || gain.applyAsDouble(run) < ENOUGH * most);
    return firstNotClearlyWorse(runs, run -> run.bytes() / gain.applyAsDouble(run));
  }

  /**
   * At the start of the stretch, which adds no chunk. But without sizes, that could drag much cold
   * data along, so the first run is then taken from the middle of the writes.
   */
  private int firstStart(KeySpace space, Run stretch, double inAll) {
    boolean followsAMove = stretch.from() > 0 && space.pieces().get(stretch.from() - 1).hasMoved();
    return space.isSized() || followsAMove
        ? stretch.from()
        : space.indexAfter(stretch, Math.max(0, stretch.load() - inAll) / 2, Piece::load);
  }

  private Run longestFrom(KeySpace space, int start, Run stretch, double wanted, Price price) {
    double limit = mayPin && zone == null ? Double.POSITIVE_INFINITY : price.free + price.tradable;
    int best = start;
    double bestGain = 0;
    double load = 0;
    double bytes = 0;
    for (int end = start; end < stretch.to() && bestGain < wanted; end++) {
      load += space.pieces().get(end).load();
      bytes += space.pieces().get(end).bytes();
      double gain = price.gainOf(load, bytes);
      if (bytes > limit || gain > MAX_OVERSHOOT * wanted) {
        break;
      }
      if (Math.abs(wanted - gain) < wanted - bestGain) {
        best = end + 1;
        bestGain = gain;
      }
    }
    return space.run(start, best);
  }

  /** The largest few that the target can give back. */
  private List<Run> coldStretches(KeySpace space) {
    List<String> zones =
        balancer
            .shape()
            .shard(from)
            .filter(shard -> !shard.draining())
            .map(Shard::zones)
            .orElse(null);
    return space
        .stretches(
            piece ->
                zones != null
                    && piece.shard().equals(to)
                    && !piece.hasMoved()
                    && piece.movable()
                    && (piece.zone() == null || zones.contains(piece.zone())))
        .stream()
        .sorted(Comparator.comparingDouble(run -> -run.bytes()))
        .limit(MAX_STRETCHES)
        .toList();
  }

  /** At most one from each stretch, until they hold the bytes or there are no more. */
  private List<Run> coldestRuns(KeySpace space, List<Run> supply, double bytes, double wanted) {
    List<Run> unused = new ArrayList<>(supply);
    List<Run> chosen = new ArrayList<>();
    double left = bytes;
    while (left > balancer.chunkBytes() / 4.0 && left > (1 - ENOUGH) / 2 * bytes) {
      List<Run> runs = new ArrayList<>();
      for (Run stretch : unused) {
        for (int start :
            starts(space, stretch, Math.max(0, stretch.bytes() - left), Piece::bytes)) {
          runs.add(
              space.run(
                  start, space.indexAfter(new Run(start, stretch.to(), 0, 0), left, Piece::bytes)));
        }
      }
      runs.removeIf(run -> run.bytes() <= 0);
      // Next to what the move gains, a little load is as good as none.
      double negligible = MIN_GAIN * wanted / bytes;
      Run coldest = firstNotClearlyWorse(runs, run -> run.load() / run.bytes() + negligible);
      if (coldest == null) {
        break;
      }
      chosen.add(coldest);
      unused.removeIf(stretch -> stretch.from() <= coldest.from() && coldest.from() < stretch.to());
      left -= coldest.bytes();
    }
    return chosen;
  }

  /** The start of a stretch, and further places that divide the given amount of a weight evenly. */
  private static int[] starts(
      KeySpace space, Run stretch, double amount, ToDoubleFunction<Piece> weight) {
    IntStream inside =
        IntStream.rangeClosed(0, STARTS_PER_STRETCH)
            .map(i -> space.indexAfter(stretch, amount * i / STARTS_PER_STRETCH, weight));
    return IntStream.concat(IntStream.of(stretch.from()), inside).distinct().toArray();
  }

  private static @Nullable Run firstNotClearlyWorse(List<Run> runs, ToDoubleFunction<Run> cost) {
    double least = runs.stream().mapToDouble(cost).min().orElse(0);
    return runs.stream()
        .filter(run -> cost.applyAsDouble(run) <= CLEARLY_BETTER * least)
        .findFirst()
        .orElse(null);
  }
}
