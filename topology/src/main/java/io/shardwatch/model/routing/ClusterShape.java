package io.shardwatch.model.routing;

import io.shardwatch.model.ClusterTime;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The shards at one time, and which of them are comparable.
 *
 * @param newcomers shards that joined a running cluster in the last day, and may still be filling
 */
public record ClusterShape(
    List<Shard> shards, Set<String> newcomers, boolean sharded, String serverVersion) {
  static final ClusterShape UNKNOWN = new ClusterShape(List.of(), Set.of(), true, "");
  private static final long NEW_FOR_SECONDS = Duration.ofDays(1).toSeconds();

  /** Shards added this soon after the first one founded the cluster with it. */
  private static final long FOUNDING_SECONDS = Duration.ofHours(1).toSeconds();

  static ClusterShape of(
      CatalogEntry.Membership current, List<CatalogEntry.Membership> history, ClusterTime time) {
    Map<String, Long> joined = new HashMap<>();
    List<Shard> firstSeen = history.get(0).shards();
    long founded = firstSeen.stream().mapToLong(shard -> shard.addedAt().seconds()).min().orElse(0);
    for (Shard shard : firstSeen) {
      long added = shard.addedAt().seconds();
      joined.put(shard.id(), added - founded <= FOUNDING_SECONDS ? 0 : added);
    }
    for (CatalogEntry.Membership later : history) {
      later.shards().forEach(shard -> joined.putIfAbsent(shard.id(), later.since().seconds()));
    }
    Set<String> newcomers =
        current.shards().stream()
            .map(Shard::id)
            .filter(
                id -> joined.getOrDefault(id, 0L) > Math.max(0, time.seconds() - NEW_FOR_SECONDS))
            .collect(Collectors.toUnmodifiableSet());
    return new ClusterShape(
        current.shards(), newcomers, current.sharded(), current.serverVersion());
  }

  /** The shards that this one's load is compared with. */
  public List<String> peersOf(Shard shard) {
    List<Shard> others =
        shards.stream()
            .filter(
                other ->
                    !other.id().equals(shard.id())
                        && !other.draining()
                        && !newcomers.contains(other.id()))
            .toList();
    List<Shard> alike =
        others.stream()
            .filter(
                other ->
                    shard.zones().isEmpty()
                        ? other.zones().isEmpty()
                        : !Collections.disjoint(shard.zones(), other.zones()))
            .toList();
    return (alike.isEmpty() && shard.zones().isEmpty() ? others : alike)
        .stream().map(Shard::id).toList();
  }

  /** N in the key rules: how many shards a collection's data may use. */
  public int shardsAvailableTo(CatalogEntry.Layout layout) {
    return Math.max(1, shardsFor(layout.storage().zones()).size());
  }

  /** False where the version is not known. */
  public boolean isAtLeast(int major) {
    return serverVersion.matches("\\d{1,4}\\..*")
        && Integer.parseInt(serverVersion.substring(0, serverVersion.indexOf('.'))) >= major;
  }

  /** Zones confine a collection only if they cover all its keys. */
  public List<String> shardsFor(List<ZoneRange> zones) {
    boolean confined = KeyRange.tile(zones.stream().map(ZoneRange::range).toList());
    Set<String> names = zones.stream().map(ZoneRange::zone).collect(Collectors.toSet());
    return shards.stream()
        .filter(
            shard -> !shard.draining() && !(confined && Collections.disjoint(shard.zones(), names)))
        .map(Shard::id)
        .toList();
  }
}
