package io.shardwatch.model.rules.forecast;

/** A rate that a shard must stay under. */
public sealed interface Line {
  double rateBeside(double peerRate);

  /** How far a shard is on its way to the line, which it reaches at 1. */
  double pressure(double rate, double peerRate);

  /** By how much that much more load on each peer raises the line. */
  default double roomFrom(double peerRate) {
    return this instanceof Skew skew ? skew.ratio * peerRate : 0;
  }

  /** A multiple of the peers' usual rate, but no lower than a floor. */
  record Skew(double ratio, double floor) implements Line {
    @Override
    public double rateBeside(double peerRate) {
      return Math.max(floor, ratio * peerRate);
    }

    /**
     * The rate's share of the line. Under the floor the line stands still, so there it is scaled to
     * stay the same for a shard that grows along with its peers.
     */
    @Override
    public double pressure(double rate, double peerRate) {
      double line = rateBeside(peerRate);
      return line > floor ? rate / line : 1 - (1 - 1 / ratio) * (line - rate) / (line - peerRate);
    }
  }

  record Capacity(double rate) implements Line {
    @Override
    public double rateBeside(double peerRate) {
      return rate;
    }

    @Override
    public double pressure(double load, double peerRate) {
      return load / rate;
    }
  }
}
