package io.shardwatch.model.rules.forecast;

/** Why there is no forecast. A later constant means that a rise came nearer to one. */
public enum NoTrend implements Outlook {
  TOO_LITTLE_HISTORY,
  /** The shard has neither peers nor a capacity, or is over its lines already. */
  NO_LINE_AHEAD,
  NOT_RISING,
  NOT_STEADY,
  WITHIN_NOISE,
  PEERS_KEEP_UP,
  USUAL_FOR_THE_HOUR,
  TOO_FAR_OFF
}
