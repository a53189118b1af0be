package io.shardwatch.model.rules.forecast;

import java.util.List;

/** Measures one {@link Rise} against the rest of its shard's history. */
record Appraisal(Pressure pressure, Rise rise) {
  private static final int WANDER_BUCKETS = 150;
  private static final int MAX_BUCKETS_FOR_A_STEP = 120;
  private static final int BUCKETS_BEFORE_A_STEP = 10;
  private static final long MIN_RECENT_SECONDS = 180;

  /** Allows for the error in projecting two rates. */
  private static final double NEAR = 0.8;

  /** Wander gives a new chance of a peak about this often. */
  private static final double PEAK_EVERY_SECONDS = 360;

  /** What to add to the rise's track, beside the habit, to get the shard's pressure. */
  double lift() {
    return rise.ofPeaks() ? pressure.view().peakToLevel() : 0;
  }

  /** The pressure at that time, if the track stands at that level. */
  double pressureAt(long second, double level) {
    return level + lift() + pressure.view().habit().at(second);
  }

  /** How much of the rise is there in the latest minutes. A burst that is ending has lost some. */
  double shareKept() {
    if (rise.bucketSeconds() >= Habit.DAY) {
      return 1;
    }
    Track minutes = pressure.minutes();
    int recent =
        (int) (Math.max(MIN_RECENT_SECONDS, rise.bucketSeconds() / 3) / minutes.bucketSeconds());
    double level = Series.median(minutes.values(), minutes.size() - recent, minutes.size());
    return (level - rise.fit().baseline()) / rise.height();
  }

  /**
   * The level from which the rise counts. Catching up with the peers is no trend toward heat.
   *
   * @param filling whether the shard is new, and so may catch up with them under a capacity too
   */
  double start(boolean filling) {
    double peerRate = pressure.history().inBucketsOf(rise.bucketSeconds(), 1).recentPeerRate(1);
    Line line = pressure.line();
    if (!(line instanceof Line.Skew || filling) || Double.isNaN(peerRate)) {
      return rise.fit().baseline();
    }
    double habit = Math.max(0, pressure.view().habit().at(rise.track().end()));
    return Math.max(rise.fit().baseline(), peerRate / line.rateBeside(peerRate) - habit - lift());
  }

  /**
   * @param others the other shards beside the same line, which stand in for a short history
   */
  double usualWander(List<Pressure> others) {
    double before =
        Wander.usual(
            beforeTheRise(pressure),
            others.stream().map(this::beforeTheRise).toList(),
            Wander.assumed(pressure.minutes().values(), rise.bucketSeconds()));
    Tier all = pressure.history().twoHours();
    double drift =
        Wander.drift(rise.seconds(), all.size() * all.bucketSeconds(), rise.fit().baseline());
    return Math.max(Math.max(before, rise.scatter()), drift);
  }

  boolean happenedOnEarlierDays() {
    double level = rise.fit().baseline() + Math.min(1, shareKept()) * rise.height();
    return EarlierDays.explain(
        pressure.view().pressure(), pressureAt(rise.track().end(), level), rise);
  }

  PastRises swells() {
    LongView view = pressure.view();
    Track past = (rise.ofPeaks() ? view.peaks() : view.pastOf(rise.seconds())).until(rise.onset());
    return PastRises.of(
        past,
        i -> past.values()[i] + (rise.ofPeaks() ? 0 : view.habit().at(past.middleOf(i))) >= 1,
        rise.seconds());
  }

  /** Long buckets smear a step into a ramp, so this looks at the finest that cover the rise. */
  boolean isAStep() {
    Track track =
        rise.bucketSeconds() >= Habit.DAY
            ? rise.track()
            : pressure.levelsBy(
                pressure
                    .history()
                    .bucketLengths()
                    .filter(length -> rise.seconds() / length <= MAX_BUCKETS_FOR_A_STEP)
                    .findFirst()
                    .orElse(rise.bucketSeconds()));
    double[] series =
        track.latest(
            (int) (rise.seconds() / track.bucketSeconds()) * 3 / 2 + BUCKETS_BEFORE_A_STEP);
    return Hinge.fit(series, series.length)
        .isReallyAStep(series, Wander.carryOver(track.bucketSeconds()));
  }

  /**
   * By what factor the highest minute will stand above the trend, since the line is judged on
   * single minutes. The slower the trend, the more minutes it spends near the line, and the higher
   * that is.
   */
  double minutePeaks() {
    double noise = Wander.mostOfTheTime(pressure.minutes().values());
    if (rise.ofPeaks()) {
      // A day's peak is already the highest of many.
      return Math.exp(noise);
    }
    double chances = noise / rise.perSecond() / PEAK_EVERY_SECONDS;
    return chances <= 1 ? 1 : Math.exp(noise * Math.sqrt(2 * Math.log(chances)));
  }

  /** Under the floor the line stands still, so growth that all shards share looks like skew. */
  boolean peersKeepUp(double secondsToGo) {
    Tier tier = pressure.history().inBucketsOf(rise.bucketSeconds(), rise.fit().buckets() + 1);
    if (!(pressure.line() instanceof Line.Skew skew)
        || tier.size() == 0
        || skew.rateBeside(tier.peerRates()[0]) > skew.floor()) {
      return false;
    }
    double ahead = secondsToGo / rise.seconds();
    double rate = tier.recentRate(1) + ahead * (tier.recentRate(1) - tier.rates()[0]);
    double peerRate =
        tier.recentPeerRate(1) + ahead * (tier.recentPeerRate(1) - tier.peerRates()[0]);
    return rate < NEAR * skew.ratio() * peerRate;
  }

  private double[] beforeTheRise(Pressure shard) {
    Track track = rise.ofPeaks() ? shard.view().peaks() : shard.levelsBy(rise.bucketSeconds());
    return track.until(rise.onset()).latest(WANDER_BUCKETS);
  }
}
