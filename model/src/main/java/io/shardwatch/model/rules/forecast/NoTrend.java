package io.shardwatch.model.rules.forecast;

/** Why there is no forecast. A later constant means that a fit passed more of the tests. */
public enum NoTrend implements Outlook {
  TOO_LITTLE_HISTORY,
  NO_STEADY_RISE,
  WITHIN_USUAL_WANDER,
  TOO_FAR_OFF,
  PEERS_KEEP_UP,
  DAILY_PATTERN,
  A_STEP,
  A_BURST,
  BACK_TO_USUAL,
  USUALLY_HOT
}
