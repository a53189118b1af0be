package io.shardwatch.model.rules.forecast;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A shard's pressure from now on if nothing more were added: its present level, with its usual day.
 *
 * @param day by ten minutes, from now
 * @param age how long ago the level was measured
 * @param limit the furthest that it is followed, in seconds
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed.
record Road(double[] day, double age, double step, double limit) {
  static Road after(Climb climb, Trends shard, double limit) {
    long now = shard.end();
    Scale scale = climb.scale();
    long last = climb.end() - scale.seconds();
    Series calm = shard.calmPast();
    var day = new double[(int) (Series.DAY / Scale.TEN_MINUTES)];
    for (int i = 0; i < day.length; i++) {
      long from = now - now % Scale.TEN_MINUTES + i * Scale.TEN_MINUTES;
      day[i] = calm.usual(from, from + Scale.TEN_MINUTES, now);
    }
    double usual =
        scale.seconds() < Series.DAY
            ? calm.usual(last, climb.end(), last)
            : levelOf(day, scale.ofPeaks());
    double level = scale.valueUntil(climb.end(), shard.series()) + minutePeaks(shard, scale);
    Arrays.setAll(day, i -> level + (Double.isNaN(day[i] - usual) ? 0 : day[i] - usual));
    double half = scale.seconds() / 2.0;
    return new Road(
        day, (double) (now - climb.end()) + half, Math.min(Scale.TEN_MINUTES, half), limit);
  }

  /** Until that curve, times a weight, takes it to the line. */
  double secondsAlong(Curve curve, double weight) {
    double ahead = Math.max(step, LoadHistory.SAMPLE_SECONDS);
    while (ahead < limit
        && day[(int) (ahead / Scale.TEN_MINUTES) % day.length] + weight * curve.after(age + ahead)
            < 1) {
      ahead += step;
    }
    return ahead;
  }

  private static double levelOf(double[] day, boolean peak) {
    DoubleStream known = DoubleStream.of(day).filter(Double::isFinite);
    return (peak ? known.max() : known.average()).orElse(Double.NaN);
  }

  /** One minute over the line is heat, and a slower rise gives the minutes' noise more tries. */
  private static double minutePeaks(Trends shard, Scale scale) {
    var minute = new Scale(LoadHistory.SAMPLE_SECONDS, false);
    int count = (int) ((shard.end() - shard.series().minutes().start()) / minute.seconds());
    double[] values = minute.bucketsUntil(shard.end(), count, shard.series());
    double[] bends =
        IntStream.range(2, count)
            .mapToDouble(i -> Climb.bendAt(i, values))
            .filter(Double::isFinite)
            .toArray();
    return bends.length == 0
        ? 0
        : Series.median(bends, bends.length)
            * Math.sqrt(Math.log1p((double) scale.seconds() / minute.seconds()));
  }
}
