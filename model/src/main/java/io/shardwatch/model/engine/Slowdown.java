package io.shardwatch.model.engine;

import io.shardwatch.model.rules.forecast.LoadHistory;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The load from which a shard's operations have taken twice as long as at its quieter times.
 *
 * @param writes per second, like {@code reads}
 */
public record Slowdown(double writes, double reads) {
  private static final double SLOWER = 2;

  /** Of ten minutes each. Their median is deaf to one stall or one long operation. */
  private static final int TIMES_COMPARED = 5;

  private record Time(double writes, double reads, double busy) {
    double load() {
      return writes + reads;
    }
  }

  /** Of the last week. Null if its busiest times were no slower, or too few are known. */
  static @Nullable Slowdown in(LoadHistory writes, LoadHistory reads, LoadHistory busy) {
    long now = busy.tenMinutes().end();
    List<Time> times =
        LoadHistory.bucketsBetween(now - Duration.ofDays(7).toSeconds(), now, now).stream()
            .map(
                bucket ->
                    new Time(writes.rateIn(bucket), reads.rateIn(bucket), busy.rateIn(bucket)))
            .filter(time -> time.load() > 0 && time.busy > 0)
            .sorted(Comparator.comparingDouble(Time::load))
            .toList();
    if (times.size() < 4 * TIMES_COMPARED) {
      return null;
    }
    double usual = medianSeconds(times.subList(0, times.size() / 2));
    Time first = null;
    for (int end = times.size();
        end > times.size() / 2
            && medianSeconds(times.subList(end - TIMES_COMPARED, end)) >= SLOWER * usual;
        end--) {
      first = times.get(end - 1 - TIMES_COMPARED / 2);
    }
    return first == null ? null : new Slowdown(first.writes, first.reads);
  }

  private static double medianSeconds(List<Time> times) {
    return times.stream()
        .mapToDouble(time -> time.busy / time.load())
        .sorted()
        .toArray()[times.size() / 2];
  }
}
