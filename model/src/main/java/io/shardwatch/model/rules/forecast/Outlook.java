package io.shardwatch.model.rules.forecast;

/** What a shard's history says of its future. */
public sealed interface Outlook permits Forecast, NoTrend {}
