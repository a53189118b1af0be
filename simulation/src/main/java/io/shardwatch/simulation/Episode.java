package io.shardwatch.simulation;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.key.Fingerprints;
import java.time.Duration;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Something that multiplies a flow's rate for a while, once in every period: a burst, a batch job
 * or an outage. Each lasts from half to one and a half times as long as given.
 *
 * @param at how far into the period it is due; null for any time
 * @param late by up to how much it may miss that
 * @param times the factor at its height; 0 is an outage
 * @param edges how long it takes to come, and to go
 * @param together whether it strikes all of the flow's shards at once
 */
public record Episode(
    Duration every,
    @Nullable Duration at,
    @Nullable Duration late,
    Duration lasts,
    double times,
    @Nullable Duration edges,
    boolean together) {
  public Episode {
    if (every == null || lasts == null || every.compareTo(lasts.multipliedBy(2)) < 0) {
      throw new BadInputException("an episode needs 'lasts', and 'every' at least twice as long");
    }
  }

  /** The same seed gives the same episodes. */
  double factorAt(long elapsed, long seed) {
    long period = elapsed / every.toSeconds();
    // One that starts late in the period before may still be on.
    double height = Math.max(heightIn(period, elapsed, seed), heightIn(period - 1, elapsed, seed));
    return 1 + (times - 1) * height;
  }

  private double heightIn(long period, long elapsed, long seed) {
    var random = new SplittableRandom(Fingerprints.combine(seed, period));
    double delay = random.nextDouble() * (double) secondsOf(at == null ? every : late);
    double since = (double) (elapsed - period * every.toSeconds() - secondsOf(at)) - delay;
    double left = (0.5 + random.nextDouble()) * (double) lasts.toSeconds() - since;
    return Math.max(0, Math.min(1, Math.min(since, left) / (double) Math.max(1, secondsOf(edges))));
  }

  private static long secondsOf(@Nullable Duration time) {
    return time == null ? 0 : time.toSeconds();
  }
}
