package io.shardwatch.model.rules.forecast;

import org.jspecify.annotations.Nullable;

/**
 * A climb that may be taking a shard to its line.
 *
 * @param part whose climb it is; null for the shard's own
 * @param weight turns the climb's unit into the shard's pressure
 * @param pressure the shard's, over the climb's last stair
 */
record Candidate(Climb climb, Forecaster.@Nullable Part part, double weight, double pressure) {
  /** Keeps a series without noise from making any slope strong. */
  private static final double MIN_NOISE = 0.001;

  /**
   * The share of the earlier days' spread that counts as noise. Days that have differed may again.
   */
  private static final double SPREAD_AS_NOISE = 0.25;

  /**
   * What a level counts that is new only for its hour. Without it, one spike would blind a week.
   */
  private static final double NEW_FOR_THE_HOUR = 0.2;

  /** A shard has many sources, and each is one more chance of a false warning. */
  private static final double SOURCE_DISCOUNT = 0.64;

  /**
   * Keeps a rough climb from being missed when it is far above its precedent, and near the line.
   */
  private static final double NEARNESS = 0.05;

  /** Keeps the last bit of room from making any climb strong. */
  private static final double MIN_ROOM = 0.05;

  /**
   * Slow drifts that come to nothing are more common than quick ones, and leave time to be sure.
   */
  private static final double SLOWNESS = 0.13;

  /** Puts the strength on the scale of the {@code significance} setting. */
  private static final double SCALE = 13.4;

  /** How steady it is beside its noise, times the root of how far it is above its precedent. */
  double strength(double step, Precedent precedent) {
    double noise = MIN_NOISE + weight * (climb.roughness() + SPREAD_AS_NOISE * precedent.spread());
    double steadiness = weight * step / noise * (part == null ? 1 : SOURCE_DISCOUNT);
    double record = weight * Math.max(0, climb.top() - precedent.anyHour());
    double forTheHour =
        weight * Math.max(0, climb.top() - Math.max(climb.foot(), precedent.sameHour()));
    return SCALE
        * (steadiness * Math.sqrt(record + NEW_FOR_THE_HOUR * forTheHour)
            + NEARNESS * record / Math.max(MIN_ROOM, 1 - pressure))
        / Math.pow((double) climb.scale().seconds() / LoadHistory.SAMPLE_SECONDS, SLOWNESS);
  }

  double height() {
    return weight * climb.height();
  }
}
