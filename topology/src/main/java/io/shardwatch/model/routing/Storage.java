package io.shardwatch.model.routing;

import java.util.List;

/**
 * What constrains where a collection's data can go.
 *
 * @param jumboChunks how many chunks MongoDB has flagged as too large to move
 */
public record Storage(List<ZoneRange> zones, long chunkSizeBytes, int jumboChunks) {
  public static final long DEFAULT_CHUNK_BYTES = 128L << 20;
}
