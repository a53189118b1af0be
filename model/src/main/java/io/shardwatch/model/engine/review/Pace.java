package io.shardwatch.model.engine.review;

import io.shardwatch.model.mongo.routing.Resources.Copy;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What the time of some work is estimated from. */
public sealed interface Pace {
  Span timeFor(double bytes);

  /** Rates in bytes a second, and what the work takes with no data at all. */
  record Assumed(double slowest, double fastest, Span fixed) implements Pace {
    @Override
    public Span timeFor(double bytes) {
      return fixed.plus(new Span(bytes / fastest, bytes / slowest));
    }
  }

  /** Work of this cluster's own. */
  record Measured(List<Copy> copies, boolean reshards) implements Pace {
    /** For load that differs from what it was then. */
    private static final double MARGIN = 2;

    /** A copy that is smaller by more than this is mostly fixed costs, and shows no rate. */
    private static final double MAX_GROWTH = 4;

    private static final int MAX_MIGRATIONS = 20;

    /** The migrations that are nearest in size: the collection's own, if any will do. */
    static Optional<Pace> ofMigrations(List<Copy> past, String namespace, double bytes) {
      List<Copy> usable = past.stream().filter(copy -> copy.bytes() * MAX_GROWTH >= bytes).toList();
      List<Copy> own = usable.stream().filter(copy -> copy.namespace().equals(namespace)).toList();
      List<Copy> nearest =
          (own.isEmpty() ? usable : own)
              .stream()
                  .sorted(
                      Comparator.comparingDouble(copy -> Math.abs(Math.log(bytes / copy.bytes()))))
                  .limit(MAX_MIGRATIONS)
                  .toList();
      return nearest.isEmpty() ? Optional.empty() : Optional.of(new Measured(nearest, false));
    }

    /**
     * A migration's time is partly fixed and partly by size, in unknown parts, so it is scaled as
     * if it were all the one and all the other. Quartiles leave out those that had to wait.
     */
    @Override
    public Span timeFor(double bytes) {
      return new Span(
          quantile(0.25, copy -> Math.min(bytes / copy.bytes(), unscaled(bytes, copy))) / MARGIN,
          quantile(0.75, copy -> Math.max(bytes / copy.bytes(), unscaled(bytes, copy))) * MARGIN);
    }

    /** A reshard that outlasted its minimum has next to no fixed part. */
    private double unscaled(double bytes, Copy copy) {
      return reshards ? bytes / copy.bytes() : 1;
    }

    private double quantile(double share, ToDoubleFunction<Copy> scale) {
      double[] seconds =
          copies.stream()
              .mapToDouble(copy -> scale.applyAsDouble(copy) * copy.millis() / 1000)
              .sorted()
              .toArray();
      return seconds[(int) (share * seconds.length)];
    }
  }
}
