package io.shardwatch.model.rules.forecast;

/** A write rate that a shard must stay under. */
public sealed interface Line {

  double rateBeside(double peerRate);

  /** A multiple of the peers' usual rate, but no lower than a floor. */
  record Skew(double ratio, double floor) implements Line {
    @Override
    public double rateBeside(double peerRate) {
      return Math.max(floor, ratio * peerRate);
    }
  }

  record Capacity(double rate) implements Line {
    @Override
    public double rateBeside(double peerRate) {
      return rate;
    }
  }
}
