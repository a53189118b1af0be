package io.shardwatch.model.rules.forecast;

import java.util.List;

/**
 * Finds when a rise, on top of the shard's habit, reaches the line.
 *
 * @param goal what the rise and the habit must add up to
 */
record Crossing(Rise rise, Habit habit, double goal, long now) {
  /** Short enough not to step over a daily peak. */
  private static final double MAX_STEP_SECONDS = 600;

  private static final double STEPS_PER_RISE = 40;

  /** The seconds to go if it goes on straight, or the limit if that is less. */
  double straight(double limit) {
    return secondsToGo(new Bend(rise.level(), rise.perSecond(), 0), limit);
  }

  /**
   * Its time is the geometric mean over the curves that the rise may be following.
   *
   * @param toGo by {@link #straight}
   * @param factor by which the time may be off
   */
  Expectation expectation(List<Bend.Guess> guesses, double toGo, double factor) {
    double likely =
        Math.exp(
            guesses.stream()
                .mapToDouble(
                    guess -> guess.chance() * Math.log(secondsToGo(guess.bend(), factor * toGo)))
                .sum());
    // A slower rise may miss today's peak, and only cross with tomorrow's.
    double slow =
        secondsToGo(new Bend(rise.level(), rise.perSecond() / factor, 0), 2 * factor * toGo);
    Expectation even = Expectation.in(now, likely, factor);
    return new Expectation(
        now, even.at(), even.earliest(), Math.max(even.latest(), now + Math.round(slow)));
  }

  private double secondsToGo(Bend bend, double limit) {
    double step = Math.min(MAX_STEP_SECONDS, rise.seconds() / STEPS_PER_RISE);
    double age = (double) (now - rise.track().end());
    // Even a line that the trend has all but reached is crossed only by some peak.
    double ahead = Math.max(LoadHistory.SAMPLE_SECONDS, rise.seconds() / 20.0);
    while (ahead < limit && bend.after(age + ahead) + habit.at(now + (long) ahead) < goal) {
      ahead += step;
    }
    return Math.min(ahead, Math.max(limit, LoadHistory.SAMPLE_SECONDS));
  }
}
