package io.shardwatch.model.rules.forecast;

/** When a line will be crossed, and a range around that time, in epoch seconds. */
public record Expectation(long madeAt, long at, long earliest, long latest) {

  /** From the seconds to go, and by what factor they may be off. */
  public static Expectation in(long now, double seconds, double factor) {
    return new Expectation(
        now,
        now + Math.round(seconds),
        now + Math.round(seconds / factor),
        now + Math.round(seconds * factor));
  }

  /** Whether the line had been crossed when this was made. */
  public boolean isReached() {
    return at == madeAt;
  }

  public boolean allows(Expectation later) {
    return (later.at >= earliest && later.at <= latest) || (isReached() && later.isReached());
  }
}
