package io.shardwatch.model.plan;

import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.routing.ClusterShape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What MongoDB's balancer would make of a collection's bytes. It knows nothing of load. */
record Balancer(ClusterShape shape, long chunkBytes) {
  /** It acts where two shards of a zone differ by this many chunk sizes. */
  static final double ACTS_AT = 3;

  /** Sizes come from a sample, so a plan aims well below that. */
  static final double AIM = 1.5;

  static Balancer of(CollectionEvidence collection) {
    return new Balancer(collection.shape(), collection.storage().chunkSizeBytes());
  }

  /** Whether the fullest shard of some zone has this many chunk sizes more than the emptiest. */
  boolean findsADifferenceOf(double chunks, KeySpace space) {

    Map<Optional<String>, Set<String>> holders = new HashMap<>();
    space.pieces().stream()
        .filter(piece -> piece.bytes() > 0 && piece.movable())
        .forEach(
            piece ->
                holders
                    .computeIfAbsent(Optional.ofNullable(piece.zone()), zone -> new HashSet<>())
                    .add(piece.shard()));
    return widestGapOf(chunks, space.bytes(), holders).isPresent();
  }

  /**
   * @param holders for each zone, or for none, the shards that have data of it to give away
   */
  Optional<ByteGap> widestGapOf(
      double chunks, Map<String, Double> bytes, Map<Optional<String>, Set<String>> holders) {
    ToDoubleFunction<String> size = shard -> bytes.getOrDefault(shard, 0.0);
    List<ByteGap> gaps = new ArrayList<>();
    holders.forEach(
        (zone, own) -> {
          String fullest = Collections.max(own, Comparator.comparingDouble(size));
          shape.shardsIn(zone.orElse(null)).stream()
              .min(Comparator.comparingDouble(size))
              .ifPresent(
                  emptiest ->
                      gaps.add(
                          new ByteGap(
                              fullest,
                              size.applyAsDouble(fullest),
                              emptiest,
                              size.applyAsDouble(emptiest),
                              chunks * chunkBytes)));
        });
    return gaps.stream()
        .max(Comparator.comparingDouble(gap -> gap.mostBytes() - gap.leastBytes()))
        .filter(gap -> gap.mostBytes() - gap.leastBytes() >= gap.limit());
  }

  /** The size that it aims at for the shards of a zone. */
  double meanIn(@Nullable String zone, Map<String, Double> bytes) {
    return sizes(bytes, shape.shardsIn(zone)).getAverage();
  }

  /** How many bytes can go from one shard to another, and leave the sizes no less even. */
  double freeBytes(Map<String, Double> bytes, @Nullable String zone, String from, String to) {
    DoubleSummaryStatistics all = sizes(bytes, shape.shardsIn(zone));
    double source = bytes.getOrDefault(from, 0.0);
    double target = bytes.getOrDefault(to, 0.0);
    double towardTheMean = Math.min(source - all.getAverage(), all.getAverage() - target);
    double aim = AIM * chunkBytes;
    double unnoticed =
        Math.min(
            (aim - (target - source)) / 2,
            Math.min(aim - (all.getMax() - source), aim - (target - all.getMin())));
    return Math.max(0, Math.max(towardTheMean, unnoticed));
  }

  private static DoubleSummaryStatistics sizes(
      Map<String, Double> bytes, Collection<String> shards) {
    return shards.stream().mapToDouble(shard -> bytes.getOrDefault(shard, 0.0)).summaryStatistics();
  }
}
