package io.shardwatch.model.mongo.polls;

import java.util.List;
import java.util.Set;

/**
 * The counters that one poll has read.
 *
 * @param slice the one in which it began, by the cluster's clock
 * @param atMillis on a clock that never goes back
 * @param primaries the answers to asking each shard's primary
 * @param secondaries the answers to asking for a secondary, which a shard without one gives from
 *     its primary
 * @param skipped collections that exist, but did not have their turn
 */
public record CounterReading(
    long slice, long atMillis, List<Row> primaries, List<Row> secondaries, Set<String> skipped) {
  private static final String BUCKETS = ".system.buckets.";

  /**
   * Running totals of our other reads of a collection. A read that overlaps a poll may be booked on
   * either side of it, so it is taken off both.
   *
   * @param endedBefore of the reads that had ended when the row was asked for
   * @param spentAfter of all, even those under way, when it came
   */
  public record OwnWork(Work endedBefore, Work spentAfter) {
    public static final OwnWork NONE = new OwnWork(Work.NONE, Work.NONE);
  }

  /**
   * One server's counters for one collection.
   *
   * @param ownReads what asking for this row adds to the next one
   */
  public record Row(
      String shard,
      String host,
      String namespace,
      Latency reads,
      Latency writes,
      int ownReads,
      OwnWork own) {
    public Row plusOwnReads(int more) {
      return new Row(shard, host, namespace, reads, writes, ownReads + more, own);
    }

    public Row asBuckets() {
      String buckets = namespace.replaceFirst("\\.", BUCKETS);
      return new Row(shard, host, buckets, reads, writes, ownReads, own);
    }

    boolean isBelow(Row earlier) {
      return reads.isBelow(earlier.reads) || writes.isBelow(earlier.writes);
    }

    /** Without our own. */
    Work since(Row earlier) {
      Work before = earlier.own.endedBefore;
      long ours = earlier.ownReads + Math.max(0, own.spentAfter.reads() - before.reads());
      long readCount = Math.max(0, reads.operations() - earlier.reads.operations() - ours);
      long readMicros =
          reads.microsSince(earlier.reads)
              - Math.max(0, own.spentAfter.readMicros() - before.readMicros());
      return new Work(
          readCount,
          readCount == 0 ? 0 : Math.max(0, readMicros),
          writes.operations() - earlier.writes.operations(),
          writes.microsSince(earlier.writes));
    }
  }

  /** Whether this is where a time-series collection is stored. */
  public static boolean isBuckets(String namespace) {
    return namespace.startsWith(BUCKETS, namespace.indexOf('.'));
  }

  /** The name that users know, which for buckets is that of their time-series collection. */
  public static String nameOf(String namespace) {
    int dot = namespace.indexOf('.');
    return isBuckets(namespace)
        ? namespace.substring(0, dot + 1) + namespace.substring(dot + BUCKETS.length())
        : namespace;
  }
}
