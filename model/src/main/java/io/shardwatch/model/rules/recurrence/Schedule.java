package io.shardwatch.model.rules.recurrence;

import java.time.DayOfWeek;
import java.util.List;

/** When a shard's hot spells come. */
public sealed interface Schedule {
  /**
   * At one time of day. Both times are seconds after midnight UTC, and the stretch may cross it.
   *
   * @param spells how many began in that stretch
   * @param days on how many days they did
   * @param weekdays those on which the stretch starts; empty unless the spells single some out
   */
  record Daily(long from, long until, int spells, int days, List<DayOfWeek> weekdays)
      implements Schedule {}

  /** From the start of one spell to that of the next. */
  record Every(long seconds) implements Schedule {}

  /** At no one time of day or interval. */
  record Irregular() implements Schedule {}
}
