package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.ZoneMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The fullest and the emptiest shard of a zone, in one collection's bytes.
 *
 * @param limit the difference that counts
 */
public record ByteGap(
    String fullest, double mostBytes, String emptiest, double leastBytes, double limit) {

  /** The widest that the balancer would act on. Empty too without bytes by shard and a sample. */
  public static Optional<ByteGap> of(CollectionEvidence collection) {
    CollectionDetails.Sizes sizes = collection.details().sizes();
    Map<String, Long> exact = sizes == null ? null : sizes.dataBytesByShard();
    StoredEvidence stored =
        collection.storedUnder(requireNonNull(collection.currentKey())).orElse(null);
    if (exact == null || stored == null) {
      return Optional.empty();
    }
    var zones = new ZoneMap(collection.storage().zones());
    Map<Optional<String>, Set<String>> holders = new HashMap<>();
    for (Weighted document : stored.documents()) {
      holders
          .computeIfAbsent(
              Optional.ofNullable(zones.zoneAt(document.position())), zone -> new TreeSet<>())
          .add(collection.placement().shardAt(document.position()));
    }
    Map<String, Double> bytes = new HashMap<>();
    exact.forEach((shard, size) -> bytes.put(shard, (double) size));
    return Balancer.of(collection).widestGapOf(Balancer.ACTS_AT, bytes, holders);
  }

  /** The difference from which the balancer acts. */
  public static long actsAt(Storage storage) {
    return Math.round(Balancer.ACTS_AT * storage.chunkSizeBytes());
  }
}
