package io.shardwatch.model.keys;

/** Why a key cannot be chosen. */
public enum Objection {
  /** It cannot mend what is wrong with the current key. */
  KEEPS_THE_FAULT,
  RAISES_ALERTS,
  FAILS_A_CHECK,
  HANDS_OVER,
  STAYS_UNEVEN,
  SCATTERS_THE_MAIN_QUERY
}
