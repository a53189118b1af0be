package io.shardwatch.model.facts.load;

import org.jspecify.annotations.Nullable;

/**
 * One mongos over the shard window.
 *
 * @param connections at its latest poll
 * @param operations per second; null until it has been read twice
 * @param filtered per second, those of them that look for documents of a sharded collection
 * @param scattered and those of these that go to all shards
 */
public record RouterLoad(
    String host,
    long connections,
    long connectionLimit,
    @Nullable Double operations,
    double filtered,
    double scattered) {

  /** Null without such operations. */
  public @Nullable Double scatterShare() {
    return filtered == 0 ? null : Double.valueOf(scattered / filtered);
  }
}
