package io.shardwatch.model.mongo.routing;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/**
 * What constrains where a collection's data can go.
 *
 * @param jumboChunks how many chunks MongoDB has flagged as too large to move
 * @param jumboRanges the first few of them, where the connector names them
 */
public record Storage(
    List<ZoneRange> zones,
    long chunkSizeBytes,
    int jumboChunks,
    List<KeyRange> jumboRanges,
    Balancing balancing) {
  public static final long DEFAULT_CHUNK_BYTES = 128L << 20;
  public static final Storage DEFAULT =
      new Storage(List.of(), DEFAULT_CHUNK_BYTES, 0, List.of(), Balancing.UNKNOWN);

  static final int MAX_JUMBO_RANGES = 20;

  /** An older catalog connector sends neither of the last two. */
  public Storage {
    jumboRanges = requireNonNullElse(jumboRanges, List.of());
    balancing = requireNonNullElse(balancing, Balancing.UNKNOWN);
  }

  /** Without the zones that plans have created. */
  public List<ZoneRange> ownZones() {
    return zones.stream().filter(zone -> !ZoneRange.isPin(zone.zone())).toList();
  }

  /** MongoDB moves no range that is larger, and no split divides one key value. */
  public static double unmovableBytes(long chunkSizeBytes) {
    return 2.0 * chunkSizeBytes;
  }

  public double unmovableBytes() {
    return unmovableBytes(chunkSizeBytes);
  }
}
