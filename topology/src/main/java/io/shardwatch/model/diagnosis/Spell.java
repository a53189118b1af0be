package io.shardwatch.model.diagnosis;

/**
 * A stretch in which a shard was hot. Times are epoch seconds.
 *
 * @param seconds how much of it was seen, which is less than its span if the feed had a gap
 * @param peak its highest writes per second
 * @param namespace the collection behind it; empty where causes are unknown
 */
public record Spell(long from, long until, long seconds, double peak, String namespace) {}
