package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.key.BsonOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonValue;

/**
 * Finds values that were each busy for a while and then gave way.
 *
 * <p>A turn is a stretch in which a value is far more frequent than outside it. A value that is
 * always busy has none, and one that has only begun has handed over to nothing.
 */
record Turns(Timeline timeline, int field) {
  /** With up to this many times more values at once than the limit allows, hashes fall unevenly. */
  private static final double CROWD = 3;

  /** A turn has ended when this many of its rows have failed to come. */
  private static final double MISSED_ROWS = 5;

  private static final double MIN_CONTRAST = 4;

  /** A log-likelihood ratio. Chance passes it for about a hundredth of the rows. */
  private static final double MIN_SURPRISE = 5;

  /** Beside the usual turn, a smaller one is chance among the other values. */
  private static final double MIN_RELATIVE_SIZE = 0.1;

  private static final double IN_ORDER = 0.8;

  /** The last turn must reach into this last share of the sample. */
  private static final double LATELY = 0.1;

  /** Shorter turns are bursts, such as the lines of one order, which no shard feels. */
  private static final long COUNTER_SECONDS = 5;

  private static final long BURST_SECONDS = 30;
  private static final long SLOW_COUNTER_SECONDS = 300;
  private static final double MIN_WRITES = 100;

  /** Documents may lack times, so there the size of a turn counts too. */
  private static final double MIN_DOCUMENTS = 1000;

  private static final double MIN_SHARE_OF_DOCUMENTS = 0.01;
  private static final int MIN_SAMPLED_DOCUMENTS = 20;

  /**
   * @param only whether it is most of its value's rows
   */
  private record Turn(List<Integer> indexes, boolean only) {
    int first() {
      return indexes.get(0);
    }

    int last() {
      return indexes.get(indexes.size() - 1);
    }

    /** A writer that sends batches is silent between them, so its pauses count too. */
    boolean endsBefore(int end) {
      int longestPause =
          IntStream.range(1, indexes.size())
              .map(i -> indexes.get(i) - indexes.get(i - 1))
              .max()
              .orElse(0);
      return end - last() >= Math.max(MISSED_ROWS / share(), 2.0 * longestPause);
    }

    double share() {
      return (indexes.size() - 1.0) / (last() - first());
    }
  }

  /**
   * @param values the rows of each value that shares the fields before this one
   */
  Optional<Succession> among(Collection<List<Integer>> values) {
    List<Turn> all =
        withoutStrays(
            values.stream()
                .filter(rows -> rows.size() > 1)
                .flatMap(rows -> turnsOf(rows).stream())
                .toList());
    Direction direction = directionOf(all);
    boolean ordered = direction != Direction.NONE;
    // A tenant that comes back each morning is no batch, but an hour of the day is.
    List<Turn> turns = all.stream().filter(turn -> ordered || turn.only).toList();
    int rows = rowsIn(turns.stream());
    if (!keepsHandingOver(turns)
        || 2 * rowsIn(turns.stream().filter(turn -> lasts(turn, ordered))) < rows) {
      return Optional.empty();
    }
    List<Integer> indexes = turns.stream().flatMap(turn -> turn.indexes.stream()).sorted().toList();
    double each =
        rows / turns.stream().mapToDouble(turn -> turn.indexes.size() / turn.share()).sum();
    return Optional.of(
        new Succession(indexes, Math.min(each, timeline.shareOf(indexes)), direction));
  }

  private List<Turn> turnsOf(List<Integer> rows) {
    double minShare = timeline.limit() / CROWD;
    List<Turn> turns = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= rows.size(); to++) {
      if (to == rows.size() || (rows.get(to) - rows.get(to - 1)) * minShare > MISSED_ROWS) {
        var turn = new Turn(rows.subList(from, to), to - from >= IN_ORDER * rows.size());
        if (to - from > 1 && turn.share() >= minShare && standsOut(turn, rows.size())) {
          turns.add(turn);
        }
        from = to;
      }
    }
    return turns;
  }

  /** In the order of their starts. The usual turn is that of the average row. */
  private static List<Turn> withoutStrays(List<Turn> turns) {
    double usual =
        turns.stream().mapToDouble(turn -> Math.pow(turn.indexes.size(), 2)).sum()
            / Math.max(1, rowsIn(turns.stream()));
    return turns.stream()
        .filter(turn -> turn.indexes.size() >= MIN_RELATIVE_SIZE * usual)
        .sorted(Comparator.comparingInt(Turn::first))
        .toList();
  }

  private boolean standsOut(Turn turn, int rowsOfValue) {
    double outside =
        (rowsOfValue - turn.indexes.size() + 1.0)
            / (timeline.size() - (turn.last() - turn.first()));
    double contrast = turn.share() / outside;
    return contrast >= MIN_CONTRAST
        && (turn.indexes.size() - 1) * (Math.log(contrast) - 1 + 1 / contrast) >= MIN_SURPRISE;
  }

  private Direction directionOf(List<Turn> turns) {
    int steps = turns.size() - 1;
    int[] orders =
        IntStream.range(0, steps)
            .map(i -> BsonOrder.compare(valueOf(turns.get(i + 1)), valueOf(turns.get(i))))
            .toArray();
    double needed = Math.max(1, IN_ORDER * steps);
    if (Arrays.stream(orders).filter(order -> order > 0).count() >= needed) {
      return Direction.RISING;
    }
    return Arrays.stream(orders).filter(order -> order < 0).count() >= needed
        ? Direction.FALLING
        : Direction.NONE;
  }

  /** Twice, or once from a number to the next, and still at the end of the sample. */
  private boolean keepsHandingOver(List<Turn> turns) {
    int end = timeline.size() - 1;
    long ended = turns.stream().filter(turn -> turn.endsBefore(end)).count();
    boolean again = ended >= 2 && turns.size() > 2;
    boolean counted =
        ended == 1 && turns.size() == 2 && follows(valueOf(turns.get(1)), valueOf(turns.get(0)));
    return (again || counted) && turns.stream().anyMatch(turn -> turn.last() >= (1 - LATELY) * end);
  }

  private static boolean follows(BsonValue next, BsonValue before) {
    return next.isNumber()
        && before.isNumber()
        && next.asNumber().doubleValue() == before.asNumber().doubleValue() + 1;
  }

  private boolean lasts(Turn turn, boolean ordered) {
    long seconds = timeline.secondOf(turn.last()) - timeline.secondOf(turn.first());
    double writes = turn.indexes.size() * timeline.writesPerRow();
    if (ordered && seconds >= SLOW_COUNTER_SECONDS) {
      return true;
    }
    if (!timeline.isOfDocuments()) {
      return writes >= MIN_WRITES && seconds >= (ordered ? COUNTER_SECONDS : BURST_SECONDS);
    }
    return writes >= MIN_DOCUMENTS
        || turn.indexes.size()
            >= Math.max(MIN_SAMPLED_DOCUMENTS, MIN_SHARE_OF_DOCUMENTS * timeline.size())
        || (ordered && Periods.isCalendar(valueOf(turn)));
  }

  private BsonValue valueOf(Turn turn) {
    return timeline.valueOf(turn.first(), field);
  }

  private static int rowsIn(Stream<Turn> turns) {
    return turns.mapToInt(turn -> turn.indexes.size()).sum();
  }
}
