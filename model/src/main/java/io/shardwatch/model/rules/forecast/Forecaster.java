package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a shard is on its way to one line. It looks for a {@link Climb} in the shard's
 * pressure, and in the load of each tenant or collection on it. A climb counts if it is steady, has
 * outgrown its {@link Precedent}, and has its {@link Arrival} in sight.
 *
 * @param pressure the trends of that history beside that line
 * @param filling whether the shard is new, and so is expected to rise to its peers' level
 * @param strictness relaxes the tests while the forecast is firing
 */
public record Forecaster(
    ForecastLimits limits,
    LoadHistory history,
    Line line,
    Trends pressure,
    boolean filling,
    Strictness strictness) {
  /** A climb with this share of the significance is told as one that may reach the line. */
  private static final double UNSURE = 0.8;

  /** A shard that has gained less than this share of its line is not said to be rising. */
  private static final double NOTICEABLE = 0.1;

  /**
   * A tenant or a collection, and where its load is now.
   *
   * @param own the share of that load which is on the shard
   * @param net the same, less the room that its load on the peers makes
   */
  public record Part(Source source, Trends trends, double own, double net) {}

  private record Strong(Candidate candidate, boolean sure) {}

  /** The best forecast, or else why the shard's own nearest miss is none. */
  public Outlook outlook(List<Part> parts) {
    List<Strong> strong = new ArrayList<>();
    Outlook miss = NoTrend.TOO_LITTLE_HISTORY;
    double usualLine = parts.isEmpty() ? 0 : usualLine();
    for (int i = 0; i < pressure.climbs().size(); i++) {
      Climb own = pressure.climbs().get(i);
      // A level or a daily peak that is at the line already is heat, and no news of the future.
      if (own.top() >= 1) {
        miss = Outlook.graver(miss, NoTrend.NO_LINE_AHEAD);
      } else if (!Double.isNaN(own.height())) {
        NoTrend why = weigh(new Candidate(own, null, 1, own.top()), strong);
        miss = Outlook.graver(miss, own.height() < NOTICEABLE ? NoTrend.NOT_RISING : why);
        for (Part part : parts) {
          weigh(
              new Candidate(part.trends.climbs().get(i), part, part.net / usualLine, own.top()),
              strong);
        }
      }
    }
    // The tallest climb shows most of the rise, and so dates it best.
    strong.sort(
        Comparator.comparing((Strong one) -> !one.sure)
            .thenComparingDouble(one -> -one.candidate.height()));
    for (Strong one : strong) {
      Forecast forecast = dated(one.candidate, one.sure);
      if (forecast != null) {
        return forecast;
      }
    }
    return miss;
  }

  /** Adds the climb to the strong ones if it is one, and says what may keep it from a forecast. */
  private NoTrend weigh(Candidate candidate, List<Strong> strong) {
    Climb climb = candidate.climb();
    double steady = climb.fading() ? 0 : climb.leastStep();
    // A forecast that is firing forgives one flat step, so that noise does not make it flap.
    double step = strictness.alreadyFiring() ? climb.middleStep() : steady;
    if (!(step > 0)) {
      return NoTrend.NOT_STEADY;
    }
    double needed = UNSURE * limits.significance() * strictness.scale();
    // A precedent takes long to find, and can only lower the strength.
    if (candidate.strength(step, new Precedent(climb.foot(), climb.foot(), 0)) < needed) {
      return NoTrend.WITHIN_NOISE;
    }
    boolean ofAPart = candidate.part() != null;
    double foot = ofAPart ? climb.foot() : Math.max(climb.foot(), peersLevel(climb));
    if (ofAPart ? peersKeepUp(climb) : onlyFollowsItsPeers(climb, foot)) {
      return NoTrend.PEERS_KEEP_UP;
    }
    Precedent precedent = Precedent.outgrownBy(climb, foot, trendsOf(candidate).calmPast());
    if (precedent == null || (!ofAPart && Precedent.isAKnownBurst(climb, pressure.calmPast()))) {
      return NoTrend.USUAL_FOR_THE_HOUR;
    }
    if (candidate.strength(step, precedent) < needed) {
      return NoTrend.WITHIN_NOISE;
    }
    // A shard's total that has been as high before, and came to nothing, may do so again.
    boolean isNew = ofAPart || climb.top() > precedent.anyHour();
    strong.add(
        new Strong(
            candidate,
            isNew && steady > 0 && candidate.strength(steady, precedent) >= limits.significance()));
    return NoTrend.TOO_FAR_OFF;
  }

  private @Nullable Forecast dated(Candidate candidate, boolean sure) {
    Arrival arrival =
        Arrival.of(
            candidate.climb(),
            trendsOf(candidate).series(),
            candidate.weight(),
            pressure,
            limits.lookAhead() / strictness.scale(),
            limits.horizonSeconds());
    if (arrival == null) {
      return null;
    }
    Part part = candidate.part();
    double unit = part == null ? line.rateBeside(history.minutes().recentPeerRate(1)) : part.own;
    return new Forecast(
        line,
        arrival.expectation(),
        arrival.course(),
        sure,
        arrival.trendSeconds(),
        candidate.climb().height() * unit,
        part == null ? null : part.source);
  }

  private Trends trendsOf(Candidate candidate) {
    Part part = candidate.part();
    return part == null ? pressure : part.trends;
  }

  /** Over the last day, since a skew line is low at night and leaps with each peer's burst. */
  private double usualLine() {
    Tier day = history.tenMinutes();
    double peers =
        day.size() == 0 ? Double.NaN : day.recentPeerRate((int) (Series.DAY / day.bucketSeconds()));
    return line.rateBeside(Double.isNaN(peers) ? history.minutes().recentPeerRate(1) : peers);
  }

  /** Catching up with the peers is no trend toward heat. */
  private double peersLevel(Climb climb) {
    // Beside a skew line, every rate of the peers gives the same pressure.
    double peers = filling ? ofThePeers(climb).top() : 0;
    return line.pressure(peers, peers);
  }

  /** Whether half of a source's rise is growth that the peers share, and so the skew line too. */
  private boolean peersKeepUp(Climb climb) {
    if (!(line instanceof Line.Skew)) {
      return false;
    }
    Climb peers = ofThePeers(climb);
    return climb.top() * peers.foot() / peers.top() < (climb.foot() + climb.top()) / 2;
  }

  private boolean onlyFollowsItsPeers(Climb climb, double foot) {
    // A new shard fills so steadily that the least overshoot would make a strong climb.
    double overshoot = filling ? climb.height() / 2 : 0;
    return climb.top() <= foot + overshoot || lineRunsAway(climb);
  }

  /** Whether the peers' growth keeps raising the skew line by more than the shard itself gains. */
  private boolean lineRunsAway(Climb climb) {
    Climb room =
        Climb.of(
            history.toSeries((rate, peers) -> line.roomFrom(peers) - rate),
            climb.scale(),
            climb.end());
    return room.top() > 0 && room.leastStep() > 0;
  }

  private Climb ofThePeers(Climb climb) {
    return Climb.of(history.toSeries((rate, peerRate) -> peerRate), climb.scale(), climb.end());
  }
}
