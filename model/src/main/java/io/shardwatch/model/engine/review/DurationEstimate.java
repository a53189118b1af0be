package io.shardwatch.model.engine.review;

import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Resources.Copy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How long a plan runs.
 *
 * @param total null where sizes are unknown
 * @param phases in order; none for a plan that only changes metadata
 */
public record DurationEstimate(@Nullable Span total, List<Phase> phases) {
  /** MongoDB lets no reshard end sooner. */
  public static final int MIN_COPY_SECONDS = 300;

  private static final double MB = 1 << 20;

  /** The script's checks, and a refine or a split. */
  private static final Span METADATA = new Span(1, 30);

  private static final Pace INDEXING = new Pace.Assumed(10 * MB, 100 * MB, new Span(0, 0));
  private static final Pace MIGRATING = new Pace.Assumed(2 * MB, 20 * MB, new Span(1, 5));
  private static final Pace COPYING = new Pace.Assumed(5 * MB, 50 * MB, new Span(0, 0));

  /** The kinds of work that take time. */
  public enum Kind {
    INDEX_BUILD,
    MOVES,
    COPY
  }

  /**
   * @param bytes all that are moved; else those of the busiest shard, as shards work side by side
   */
  public record Phase(Kind kind, double bytes, Span time, Pace pace) {}

  static DurationEstimate of(Workload work) {
    List<Phase> phases = new ArrayList<>();
    if (!work.indexed().isEmpty()) {
      double bytes = Collections.max(work.indexed().values());
      phases.add(new Phase(Kind.INDEX_BUILD, bytes, INDEXING.timeFor(bytes), INDEXING));
    }
    if (work.copies()) {
      phases.add(copy(work));
    } else if (work.rangesMoved() > 0) {
      phases.add(moves(work));
    }
    return new DurationEstimate(
        work.isSized() ? phases.stream().map(Phase::time).reduce(METADATA, Span::plus) : null,
        List.copyOf(phases));
  }

  /** The script moves one piece at a time, of at most a chunk size. */
  private static Phase moves(Workload work) {
    double bytes = work.bytesMoved();
    double pieces = Math.max(work.rangesMoved(), piecesIn(bytes, work));
    Pace pace = migrations(work, bytes / pieces).orElse(MIGRATING);
    return new Phase(Kind.MOVES, bytes, pace.timeFor(bytes / pieces).times(pieces), pace);
  }

  private static Phase copy(Workload work) {
    double bytes = Collections.max(work.arriving().values());
    double pieces = piecesIn(bytes, work);
    // One that ended near the minimum was waiting, not copying.
    List<Copy> reshards =
        history(work).reshards().stream()
            .filter(copy -> copy.millis() > 2 * MIN_COPY_SECONDS * 1000L)
            .toList();
    Pace pace =
        reshards.isEmpty() || !work.isSized()
            ? migrations(work, bytes / pieces).orElse(COPYING)
            : new Pace.Measured(reshards, true);
    Span copying = pace.timeFor(bytes / pieces).times(pieces);
    // A bulk copy outruns migrations, which commit each piece.
    boolean byMigrations = pace instanceof Pace.Measured measured && !measured.reshards();
    double low = Math.max(MIN_COPY_SECONDS, copying.low() / (byMigrations ? 2 : 1));
    return new Phase(Kind.COPY, bytes, new Span(low, MIN_COPY_SECONDS + copying.high()), pace);
  }

  private static Optional<Pace> migrations(Workload work, double pieceBytes) {
    return work.isSized()
        ? Pace.Measured.ofMigrations(
            history(work).migrations(), work.collection().namespace(), Math.max(1, pieceBytes))
        : Optional.empty();
  }

  private static double piecesIn(double bytes, Workload work) {
    return Math.max(1, Math.ceil(bytes / work.collection().storage().chunkSizeBytes()));
  }

  private static Resources.History history(Workload work) {
    Resources.History known = work.resources().history();
    return known == null ? new Resources.History(List.of(), List.of()) : known;
  }
}
