package io.shardwatch.model;

import com.fasterxml.jackson.annotation.JsonValue;
import org.bson.BsonTimestamp;

/**
 * A point on MongoDB's logical clock, packed so that it still sorts as a signed long after 2038.
 */
public record ClusterTime(@JsonValue long packed) implements Comparable<ClusterTime> {
  public static final ClusterTime BEGINNING = new ClusterTime(0);

  /** A BSON timestamp has 32 bits of seconds. */
  public static final long LAST_SECOND = 0xFFFF_FFFFL;

  private static final int INCREMENT_BITS = 31;
  private static final long MAX_INCREMENT = Integer.MAX_VALUE;

  public static ClusterTime of(long seconds, long increment) {
    return new ClusterTime(seconds << INCREMENT_BITS | Math.min(increment, MAX_INCREMENT));
  }

  public static ClusterTime of(BsonTimestamp timestamp) {
    return of(
        Integer.toUnsignedLong(timestamp.getTime()), Integer.toUnsignedLong(timestamp.getInc()));
  }

  /** The last instant of the given second. */
  public static ClusterTime endOf(long second) {
    return of(second, MAX_INCREMENT);
  }

  public long seconds() {
    return packed >>> INCREMENT_BITS;
  }

  /** Its place within its second. */
  public int increment() {
    return (int) (packed & MAX_INCREMENT);
  }

  public BsonTimestamp toTimestamp() {
    return new BsonTimestamp((int) seconds(), increment());
  }

  public boolean isAfter(ClusterTime other) {
    return packed > other.packed;
  }

  @Override
  public int compareTo(ClusterTime other) {
    return Long.compare(packed, other.packed);
  }

  public ClusterTime max(ClusterTime other) {
    return isAfter(other) ? this : other;
  }
}
