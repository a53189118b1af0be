package io.shardwatch.model.rules.recurrence;

import io.shardwatch.model.facts.load.Metric;

/**
 * A stretch in which a shard was hot. Times are epoch seconds.
 *
 * @param seconds how much of it was seen, which is less than its span if the feed had a gap
 * @param peak its highest rate in its metric
 * @param namespace the collection behind it; empty where causes are unknown
 */
public record Spell(
    long from, long until, long seconds, double peak, String namespace, Metric metric) {
  /** Whether the same collection is behind it, in the same metric. */
  public boolean isOf(String collection, Metric other) {
    return namespace.equals(collection) && metric == other;
  }

  /**
   * With further hot seconds that end now. As a spell fades, any collection may come to have the
   * most excess, so it names that of its peak.
   */
  public Spell plus(long now, long more, double rate, String collection, Metric latest) {
    double highest = metric == latest ? peak : 0;
    return new Spell(
        from,
        now,
        seconds + more,
        Math.max(highest, rate),
        rate >= highest ? collection : namespace,
        latest);
  }
}
