package io.shardwatch.model.rules.forecast;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** A history as a {@link Series}, and its {@link Climb} at every scale. */
public final class Trends {
  private final Slow slow;
  private final Series series;
  private final List<Climb> climbs;
  private final long end;

  /** What changes only every ten minutes, which is most of the cost. */
  private record Slow(long end, Series series, Series calm, List<Climb> climbs) {
    static Slow of(LoadHistory history, DoubleBinaryOperator value, double hot) {
      Tier coarsest = history.twoHours();
      Track tenMinutes = history.tenMinutes().toTrack(value);
      Track twoHours = coarsest.toTrack(value);
      var series = new Series(Track.EMPTY, tenMinutes, twoHours);
      List<Climb> climbs = new ArrayList<>();
      for (Scale scale : Scale.BY_TEN_MINUTES) {
        // The days before a long climb are known only by two hours, so it must end on one of those.
        boolean coarse = !scale.ofPeaks() && scale.seconds() > coarsest.bucketSeconds();
        climbs.add(Climb.of(series, scale, (coarse ? coarsest : history.tenMinutes()).end()));
      }
      return new Slow(
          history.tenMinutes().end(),
          series,
          new Series(Track.EMPTY, tenMinutes.withoutSwellsTo(hot), twoHours.withoutSwellsTo(hot)),
          climbs);
    }
  }

  private Trends(
      LoadHistory history, DoubleBinaryOperator value, double hot, @Nullable Trends before) {
    slow =
        before != null && before.slow.end == history.tenMinutes().end()
            ? before.slow
            : Slow.of(history, value, hot);
    end = history.minutes().end();
    series = slow.series.with(history.minutes().toTrack(value));
    climbs = new ArrayList<>(slow.climbs.size() + Scale.BY_THE_MINUTE.size());
    climbs.addAll(slow.climbs);
    Scale.BY_THE_MINUTE.forEach(scale -> climbs.add(Climb.of(series, scale, end)));
  }

  /**
   * Of a shard's load as a share of a line.
   *
   * @param before the same a minute ago, which only saves work
   */
  public static Trends of(LoadHistory shard, Line line, @Nullable Trends before) {
    return new Trends(shard, line::pressure, 1, before);
  }

  /** Of a tenant's or a collection's own rate. */
  public static Trends of(LoadHistory source, @Nullable Trends before) {
    return new Trends(source, (rate, margin) -> rate, Double.POSITIVE_INFINITY, before);
  }

  long end() {
    return end;
  }

  Series series() {
    return series;
  }

  /** A rise that ended in heat is a reason to warn of the next, and no precedent for it. */
  Series calmPast() {
    return slow.calm.with(series.minutes());
  }

  /** In the same order of scales for every history. */
  List<Climb> climbs() {
    return climbs;
  }
}
