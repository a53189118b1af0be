package io.shardwatch.model;

/**
 * How hard a rule is to satisfy. An alert that is firing goes on while its condition is only near
 * the limits, so that load at the line does not flap.
 *
 * @param scale multiplies each limit
 */
public record Strictness(boolean alreadyFiring, double scale) {
  public static final Strictness TO_FIRE = new Strictness(false, 1);

  public static Strictness toGoOn(double clearRatio) {
    return new Strictness(true, clearRatio);
  }
}
