package io.shardwatch.model.facts.load;

import io.shardwatch.model.mongo.polls.Work;
import java.util.OptionalDouble;

/**
 * Operations and their seconds, each per second. With both, more operations can be told from slower
 * ones.
 *
 * @param writes operations, each of which may write many documents
 */
public record Effort(double reads, double readSeconds, double writes, double writeSeconds) {
  public static final Effort NONE = new Effort(0, 0, 0, 0);

  static Effort of(Work work, long millis) {
    double seconds = millis / 1e3;
    return new Effort(
        work.reads() / seconds,
        work.readMicros() / 1e6 / seconds,
        work.writes() / seconds,
        work.writeMicros() / 1e6 / seconds);
  }

  public double operations() {
    return reads + writes;
  }

  public double busyTime() {
    return readSeconds + writeSeconds;
  }

  /** Empty without operations. */
  public OptionalDouble secondsPerOperation() {
    return operations() > 0 ? OptionalDouble.of(busyTime() / operations()) : OptionalDouble.empty();
  }
}
