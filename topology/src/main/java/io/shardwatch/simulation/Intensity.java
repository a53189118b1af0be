package io.shardwatch.simulation;

import java.util.SplittableRandom;

/** Draws how many writes one flow makes: its curve, times a slow wander, with Poisson noise. */
final class Intensity {
  private static final double NORMAL_FROM = 30;

  private final Scenario.Flow flow;
  private final double scale;
  private final SplittableRandom random;
  private double drift;

  Intensity(Scenario.Flow flow, double scale, SplittableRandom random) {
    this.flow = flow;
    this.scale = scale;
    this.random = random;
    drift = random.nextGaussian();
  }

  int next(long elapsed, int seconds) {
    double kept = Math.exp(-(double) seconds / flow.wanderTime().toSeconds());
    drift = kept * drift + Math.sqrt(1 - kept * kept) * random.nextGaussian();
    return poisson(
        scale
            * seconds
            * flow.rate().at(elapsed + seconds / 2)
            * Math.max(0, 1 + flow.wander() * drift));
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
