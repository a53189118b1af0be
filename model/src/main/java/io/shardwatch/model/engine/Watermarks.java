package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Works out up to when every input partition is complete.
 *
 * <p>A busy partition says so in its own marks. A quiet one cannot, and may only look quiet because
 * it has not been read yet. So it borrows the feed's time in three steps: note how far the feed has
 * come, then look up where the partition ends, then wait until it has been read to that end.
 */
public final class Watermarks {
  /** A producer's batches for different partitions can reach the brokers this far apart. */
  static final long SETTLE_MILLIS = 1000;

  /**
   * @param takenAtMillis the wall clock before the brokers were asked
   * @param byPartition for every input partition, the offset after its last record; 0 if it has
   *     none
   */
  public record EndOffsets(long takenAtMillis, Map<String, Long> byPartition) {}

  record Reached(long frontier, long drainedOffset) {}

  private record Loan(long frontier, long notedAtMillis, @Nullable Long endOffset) {}

  private final Shelf<Reached> reached;
  private final UnaryOperator<String> feedOf;
  private final Map<String, Loan> loans = new HashMap<>();
  private final Map<String, Long> borrowed = new HashMap<>();

  /**
   * @param feedOf names the connector that fills a partition. One connector's progress says nothing
   *     of another's, so a partition borrows only from its own feed
   */
  public Watermarks(Shelves shelves, UnaryOperator<String> feedOf) {
    this.feedOf = feedOf;
    reached = shelves.openMirrored("frontier", Reached.class);
  }

  public void accept(Summary.Mark mark) {
    reached.put(mark.partition(), new Reached(mark.frontier(), mark.drainedOffset()));
  }

  /** The second before which every slice is complete; 0 if none is yet. */
  public long completeUntil(EndOffsets ends, long nowMillis) {
    Map<String, Long> furthestByFeed = new HashMap<>();
    ends.byPartition.forEach(
        (partition, end) -> {
          Reached own = reached.get(partition);
          if (own != null || end > 0) {
            furthestByFeed.merge(
                feedOf.apply(partition), own == null ? 0 : own.frontier, Math::max);
          }
        });
    long complete = furthestByFeed.values().stream().min(Long::compare).orElse(0L);
    loans.keySet().retainAll(ends.byPartition.keySet());
    borrowed.keySet().retainAll(ends.byPartition.keySet());
    for (String partition : ends.byPartition.keySet()) {
      // A feed that has never had a record holds nobody back.
      long furthest = furthestByFeed.getOrDefault(feedOf.apply(partition), complete);
      Reached own = requireNonNullElse(reached.get(partition), new Reached(0, 0));
      settleLoan(partition, own, ends);
      long frontier = Math.max(own.frontier, borrowed.getOrDefault(partition, 0L));
      if (frontier < furthest) {
        loans.putIfAbsent(partition, new Loan(furthest, nowMillis, null));
      }
      complete = Math.min(complete, frontier);
    }
    return complete;
  }

  private void settleLoan(String partition, Reached own, EndOffsets ends) {
    Loan loan = loans.get(partition);
    if (loan == null) {
      return;
    }
    if (loan.endOffset == null && ends.takenAtMillis >= loan.notedAtMillis + SETTLE_MILLIS) {
      loan = new Loan(loan.frontier, loan.notedAtMillis, ends.byPartition.get(partition));
      loans.put(partition, loan);
    }
    if (own.frontier >= loan.frontier
        || (loan.endOffset != null && own.drainedOffset >= loan.endOffset)) {
      borrowed.put(partition, loan.frontier);
      loans.remove(partition);
    }
  }
}
