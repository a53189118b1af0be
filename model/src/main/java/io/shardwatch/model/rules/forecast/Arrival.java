package io.shardwatch.model.rules.forecast;

import org.jspecify.annotations.Nullable;

/**
 * When a climb takes a shard to its line. It blends a straight and a steepening {@link Curve}, by
 * how well each fits.
 *
 * @param trendSeconds how long the rise has lasted, which may be longer than the climb
 */
record Arrival(Expectation expectation, Forecast.Course course, long trendSeconds) {
  /** Three times the climb, or a rise that began before it would look younger than it is. */
  private static final int FITTED_BUCKETS = 3 * Climb.BUCKETS;

  /** Growth that compounds is taken to be seven times as steep by now as at its onset. */
  private static final double CURVATURE = 2;

  /**
   * For buckets of a minute, whose noise often looks like a bend and would date a straight rise too
   * early. The odds fall with the root of a bucket's length, as its noise does, until they are
   * even.
   */
  private static final double ODDS_OF_STRAIGHT = 5;

  /** Below this, the summary does not claim that the rise is speeding up. */
  private static final double CHANCE_TO_SAY_ACCELERATING = 0.9;

  /**
   * As a multiple of the climb's last step, so that a jump on its way does not pass for its pace.
   */
  private static final double MAX_PACE = 1.5;

  /** The range allows for a pace that is off by this factor. */
  private static final double RANGE = 2;

  /**
   * Null if the climb will not get there within the look-ahead and the horizon.
   *
   * @param weight turns the climbing series into the shard's pressure
   */
  static @Nullable Arrival of(
      Climb climb, Series climbing, double weight, Trends shard, double lookAhead, long horizon) {
    Scale scale = climb.scale();
    int count = Climb.BUCKETS;
    while (count < FITTED_BUCKETS
        && !Double.isNaN(scale.valueUntil(climb.end() - count * scale.seconds(), climbing))) {
      count++;
    }
    double[] buckets =
        scale.lessTheUsual(scale.bucketsUntil(climb.end(), count, climbing), climb.end(), climbing);
    Curve straight = Curve.through(buckets, scale.seconds(), 0);
    Curve bent = Curve.through(buckets, scale.seconds(), CURVATURE);
    if (straight == null || bent == null) {
      return null;
    }
    double lately =
        buckets[count - 1] + buckets[count - 2] - buckets[count - 3] - buckets[count - 4];
    double pace = Math.min(1, MAX_PACE * lately / 2 / climb.stairSeconds() / straight.slope());
    if (pace > 0) {
      straight = straight.times(pace);
      bent = bent.times(pace);
    }
    double odds =
        Math.max(
            1, ODDS_OF_STRAIGHT / Math.sqrt((double) scale.seconds() / LoadHistory.SAMPLE_SECONDS));
    double chance = bent.fit() / (bent.fit() + odds * straight.fit());
    double lasted = chance * bent.seconds() + (1 - chance) * straight.seconds();
    double reach = Math.min(lookAhead * lasted, (double) horizon);
    var road = Road.after(climb, shard, 2 * RANGE * reach);
    double toGo =
        Math.pow(road.secondsAlong(bent, weight), chance)
            * Math.pow(road.secondsAlong(straight, weight), 1 - chance);
    if (toGo >= reach) {
      return null;
    }
    // A slower rise may miss today's peak, and no time is surer than the climb's buckets are long.
    double latest =
        Math.max(
            Math.max(RANGE * toGo, toGo + (double) scale.seconds()),
            road.secondsAlong(straight, weight / RANGE));
    Forecast.Course course =
        chance > CHANCE_TO_SAY_ACCELERATING ? Forecast.Course.ACCELERATING : Forecast.Course.STEADY;
    long now = shard.end();
    return new Arrival(
        new Expectation(
            now, now + Math.round(toGo), now + Math.round(toGo / RANGE), now + Math.round(latest)),
        scale.ofPeaks() ? Forecast.Course.DAILY_PEAK : course,
        Math.round(lasted));
  }
}
