package io.shardwatch.model.rules;

/**
 * @param holdSeconds how long a condition must hold to fire
 * @param clearSeconds how long it must be over to resolve
 * @param clearRatio scales every limit while an alert fires, so that load at the line cannot flap
 * @param lingerSeconds how long a shard that keeps getting hot must be cool to resolve
 */
public record Debounce(long holdSeconds, long clearSeconds, double clearRatio, long lingerSeconds) {
  public static final Debounce DEFAULT = new Debounce(120, 120, 0.8, 7200);
}
