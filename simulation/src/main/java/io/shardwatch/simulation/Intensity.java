package io.shardwatch.simulation;

import java.time.Duration;
import java.util.SplittableRandom;

/**
 * Draws how many writes one flow makes: its curve, times its day of the week, its episodes and a
 * slow wander, with Poisson noise.
 */
final class Intensity {
  private static final double NORMAL_FROM = 30;

  private final Scenario.Flow flow;
  private final double scale;
  private final SplittableRandom random;
  private final long sharedSeed;
  private final long ownSeed;
  private double drift;

  /**
   * @param sharedSeed the same for all of the flow's shards
   */
  Intensity(Scenario.Flow flow, double scale, long sharedSeed, SplittableRandom random) {
    this.flow = flow;
    this.scale = scale;
    this.random = random;
    drift = random.nextGaussian();
    this.sharedSeed = sharedSeed;
    ownSeed = Double.doubleToLongBits(drift);
  }

  int next(long elapsed, int seconds) {
    double kept = Math.exp(-(double) seconds / flow.wanderTime().toSeconds());
    drift = kept * drift + Math.sqrt(1 - kept * kept) * random.nextGaussian();
    return poisson(
        scale * seconds * rateAt(elapsed + seconds / 2) * Math.max(0, 1 + flow.wander() * drift));
  }

  private double rateAt(long elapsed) {
    int day = (int) Duration.ofSeconds(elapsed).toDays();
    double rate = flow.rate().at(elapsed) * flow.week().get(Math.floorMod(day, flow.week().size()));
    for (int i = 0; i < flow.episodes().size(); i++) {
      Episode episode = flow.episodes().get(i);
      rate *= episode.factorAt(elapsed, (episode.together() ? sharedSeed : ownSeed) + i);
    }
    return rate;
  }

  private int poisson(double mean) {
    if (mean >= NORMAL_FROM) {
      return (int) Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
    }
    int count = 0;
    for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
      count++;
    }
    return count;
  }
}
