package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.Strictness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Says whether a shard is on its way to a line.
 *
 * <p>A {@link Rise} on top of its {@link Habit} counts if it is steady, stands out from the shard's
 * usual {@link Wander}, reaches the line within the look-ahead, and is no step or burst. It is sure
 * once it has also outgrown the shard's earlier {@link PastRises}.
 *
 * @param others the other shards beside the same line
 * @param filling whether the shard is new, and so is expected to rise to its peers' level
 * @param strictness relaxes the tests while the forecast is firing
 */
public record Forecaster(
    ForecastLimits limits,
    Pressure pressure,
    Supplier<List<Pressure>> others,
    boolean filling,
    Strictness strictness) {
  private static final double MIN_STEADINESS = 0.2;
  private static final double MIN_KEPT = 0.6;
  private static final double KEPT_FOR_SURE = 0.86;

  /** A rise of days that has levelled off still fits a line for days more. */
  private static final double PACE_FOR_SURE = 0.4;

  /** The five working days alone can look like a trend, and so can two bursts. */
  private static final int PEAKS_FOR_SURE = 6;

  /** To be sure of a rise that is half way takes this many times the significance that shows it. */
  private static final double SURE_HALF_WAY = 1.07;

  /** A distant crossing needs more evidence: needed = base × (timeToGo / riseDuration)^0.2. */
  private static final double SURE_POWER = 0.2;

  private static final double NEAREST = 0.25;

  /**
   * The highest past rises are taken to be this many times the wander, where that makes it larger.
   */
  private static final double WANDERS_IN_A_SWELL = 5;

  /** A shorter rise is taken for a burst, and one under twice as long is not sure to be none. */
  private static final long BURST_SECONDS = 900;

  /** Unless it is this many times as high as any before. */
  private static final double BURSTS_OUTGROWN = 2.2;

  private static final double CHANCE_TO_SAY_ACCELERATING = 0.9;

  /** The best forecast, or else why the nearest miss is none. */
  public Outlook outlook(long now) {
    if (pressure.minutes().size() <= Rise.MIN_BUCKETS
        || Double.isNaN(pressure.history().minutes().recentRate(1))) {
      return NoTrend.TOO_LITTLE_HISTORY;
    }
    List<Forecast> found = new ArrayList<>();
    NoTrend nearest = NoTrend.NO_STEADY_RISE;
    for (Rise rise : pressure.rises()) {
      Outlook outlook = outlook(now, new Appraisal(pressure, rise));
      if (outlook instanceof Forecast forecast) {
        found.add(forecast);
      } else if (outlook instanceof NoTrend reason && reason.compareTo(nearest) > 0) {
        nearest = reason;
      }
    }
    return found.isEmpty() ? nearest : Collections.min(found, Forecast.FIRST).agreedWith(found);
  }

  private Outlook outlook(long now, Appraisal facts) {
    Rise rise = facts.rise();
    double ease = strictness.alreadyFiring() ? 0.5 : 1;
    double start = facts.start(filling);
    if (rise.steadiness() < ease * MIN_STEADINESS
        || rise.level() - start < Rise.MIN_HEIGHT
        || facts.shareKept() < ease * MIN_KEPT) {
      return NoTrend.NO_STEADY_RISE;
    }
    double gain = Wander.scaled(rise.level()) - Wander.scaled(start);
    double enough = limits.significance() * strictness.scale() * strictness.scale();
    double least = Math.min(enough, neededForSure(0));
    // The scatter is known already, and turns most rises down.
    double significance =
        gain < least * rise.scatter() ? 0 : gain / facts.usualWander(others.get());
    if (significance < least) {
      return NoTrend.WITHIN_USUAL_WANDER;
    }
    double reach =
        Math.min(limits.lookAhead() * rise.seconds(), (double) limits.horizonSeconds())
            / strictness.scale();
    var crossing =
        new Crossing(rise, pressure.view().habit(), 1 / facts.minutePeaks() - facts.lift(), now);
    double toGo = crossing.straight(reach);
    if (toGo >= reach || significance < Math.min(enough, neededForSure(toGo / rise.seconds()))) {
      return NoTrend.TOO_FAR_OFF;
    }
    return unlessExplained(facts, crossing, toGo, significance);
  }

  private Outlook unlessExplained(
      Appraisal facts, Crossing crossing, double toGo, double significance) {
    Rise rise = facts.rise();
    if (facts.peersKeepUp(toGo)) {
      return NoTrend.PEERS_KEEP_UP;
    }
    if (facts.happenedOnEarlierDays()) {
      return NoTrend.DAILY_PATTERN;
    }
    if (facts.isAStep()) {
      return NoTrend.A_STEP;
    }
    PastRises swells = facts.swells();
    if (!strictness.alreadyFiring() && mayBeABurst(rise, swells, BURST_SECONDS)) {
      return NoTrend.A_BURST;
    }
    if (swells.isKnown() && rise.level() - swells.lately() < rise.height() / 2) {
      return NoTrend.BACK_TO_USUAL;
    }
    if (swells.isKnown() && facts.pressureAt(crossing.now() + (long) toGo, swells.usual()) >= 1) {
      return NoTrend.USUALLY_HOT;
    }
    List<Bend.Guess> guesses = Bend.guessesFor(rise);
    return new Forecast(
        pressure.line(),
        crossing.expectation(guesses, toGo, 1.4 + 3 / significance),
        courseOf(rise, guesses),
        isSure(facts, swells, toGo, significance),
        rise.seconds(),
        rise.height());
  }

  private boolean isSure(Appraisal facts, PastRises swells, double toGo, double significance) {
    Rise rise = facts.rise();
    if (rise.bucketSeconds() >= Habit.DAY / 4 && rise.latestPace() < PACE_FOR_SURE) {
      return false;
    }
    if (rise.ofPeaks() && rise.fit().buckets() < PEAKS_FOR_SURE) {
      return false;
    }
    double ahead = toGo / rise.seconds();
    if (!swells.isKnown()) {
      // The wander that is assumed for a short history is doubt enough.
      return significance >= neededForSure(Math.min(1, ahead));
    }
    double needed = neededForSure(ahead);
    return significance >= needed
        && WANDERS_IN_A_SWELL * (rise.level() - swells.usual()) >= needed * swells.high()
        && facts.shareKept() >= KEPT_FOR_SURE
        && !mayBeABurst(rise, swells, 2 * BURST_SECONDS);
  }

  /** The nearer the line, the less it takes. */
  private double neededForSure(double ahead) {
    return SURE_HALF_WAY * limits.significance() * Math.pow(Math.max(NEAREST, ahead), SURE_POWER);
  }

  private static boolean mayBeABurst(Rise rise, PastRises swells, long seconds) {
    return swells.isKnown()
        && rise.seconds() < seconds
        && rise.level() - swells.usual() < BURSTS_OUTGROWN * swells.highest();
  }

  private static Forecast.Course courseOf(Rise rise, List<Bend.Guess> guesses) {
    if (rise.ofPeaks()) {
      return Forecast.Course.DAILY_PEAK;
    }
    double curved =
        guesses.stream()
            .filter(guess -> guess.bend().isCurved())
            .mapToDouble(Bend.Guess::chance)
            .sum();
    return curved > CHANCE_TO_SAY_ACCELERATING
        ? Forecast.Course.ACCELERATING
        : Forecast.Course.STEADY;
  }
}
