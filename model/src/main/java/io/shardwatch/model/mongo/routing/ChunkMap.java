package io.shardwatch.model.mongo.routing;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One collection's key space, cut wherever a chunk bound has been, with each piece's owners over
 * time. One thread changes it while others read, and no step alters what a past time resolves to.
 */
final class ChunkMap {
  /** Copying a piece costs about this much less than looking one up without the copy. */
  private static final int PIECES_PER_SLOW_LOOKUP = 8;

  record Owner(ClusterTime since, String shard) {}

  /** From each piece's lower bound to its owners, newest first. */
  private final ConcurrentNavigableMap<KeyValue, List<Owner>> pieces =
      new ConcurrentSkipListMap<>(Map.of(KeyValue.LOWEST, List.of()));

  private final UUID uuid;
  private final AtomicLong version = new AtomicLong();
  private final AtomicLong slowLookups = new AtomicLong();
  private volatile @Nullable LatestOwners latest;

  ChunkMap(UUID uuid) {
    this.uuid = uuid;
  }

  /** Returns an equal entry that shares its parts with the map, and so costs less to keep. */
  CatalogEntry.Ownership add(CatalogEntry.Ownership ownership) {
    // One copy of each name, which every write then finds in the processor's cache.
    var added = new Owner(ownership.since(), ownership.shard().intern());
    KeyRange range = ownership.range();
    // List.copyOf holds one or two owners without an array, and a stream's list does not.
    piecesOf(range)
        .replaceAll(
            (bound, owners) ->
                List.copyOf(
                    Stream.concat(Stream.of(added), without(owners, added.since()))
                        .sorted(Comparator.comparing(Owner::since).reversed())
                        .collect(Collectors.toCollection(ArrayList::new))));
    version.incrementAndGet();
    return new CatalogEntry.Ownership(
        uuid, new KeyRange(shared(range.min()), shared(range.max())), added.since(), added.shard());
  }

  private KeyValue shared(KeyValue bound) {
    KeyValue known = pieces.floorKey(bound);
    return bound.equals(known) ? known : bound;
  }

  void remove(CatalogEntry.Ownership ownership) {
    KeyRange range = ownership.range();
    piecesOf(range).replaceAll((bound, owners) -> without(owners, ownership.since()).toList());
    for (KeyValue bound : pieces.subMap(range.min(), true, range.max(), true).keySet()) {
      var below = pieces.lowerEntry(bound);
      if (below != null) {
        pieces.remove(bound, below.getValue());
      }
    }
    version.incrementAndGet();
  }

  boolean isEmpty() {
    return pieces.size() == 1 && ownersOf(KeyValue.LOWEST).isEmpty();
  }

  /** Null where the time precedes all known history. */
  @Nullable String ownerAt(KeyValue position, ClusterTime time) {
    LatestOwners copy = currentCopy();
    String usual = copy == null ? null : copy.ownerAt(position, time);
    if (usual != null) {
      return usual;
    }
    for (Owner owner : ownersOf(position)) {
      if (!owner.since().isAfter(time)) {
        return owner.shard();
      }
    }
    return null;
  }

  @Nullable String oldestOwner(KeyValue position) {
    List<Owner> owners = ownersOf(position);
    return owners.isEmpty() ? null : owners.get(owners.size() - 1).shard();
  }

  /** Before all known history, a piece counts for its oldest owner. */
  Placement placementAt(ClusterTime time) {
    List<Map.Entry<KeyValue, List<Owner>>> all = List.copyOf(pieces.entrySet());
    List<PlacedRange> ranges = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      String shard = Route.NOWHERE;
      for (Owner owner : all.get(i).getValue()) {
        shard = owner.shard();
        if (!owner.since().isAfter(time)) {
          break;
        }
      }
      KeyValue max = i + 1 < all.size() ? all.get(i + 1).getKey() : KeyRange.ALL.max();
      ranges.add(new PlacedRange(new KeyRange(all.get(i).getKey(), max), shard));
    }
    return Placement.merged(ranges);
  }

  ClusterTime lastMoveBy(ClusterTime time) {
    return pieces.values().stream()
        .flatMap(List::stream)
        .map(Owner::since)
        .filter(since -> !since.isAfter(time))
        .reduce(ClusterTime.BEGINNING, ClusterTime::max);
  }

  /** The shard that held all the data when it was sharded; null if it was spread from the start. */
  @Nullable String soleFirstOwner() {
    Set<String> first =
        pieces.keySet().stream()
            .map(this::oldestOwner)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    return first.size() == 1 ? first.iterator().next() : null;
  }

  /** Whether later owners had taken over the whole range by the given time. */
  boolean isSuperseded(CatalogEntry.Ownership ownership, ClusterTime by) {
    KeyRange range = ownership.range();
    return Stream.concat(
            Stream.of(ownersOf(range.min())),
            pieces.subMap(range.min(), range.max()).values().stream())
        .allMatch(
            owners ->
                owners.stream()
                    .anyMatch(
                        owner ->
                            owner.since().isAfter(ownership.since())
                                && !owner.since().isAfter(by)));
  }

  /** A map that keeps changing is copied only as often as look-ups pay for it. */
  private @Nullable LatestOwners currentCopy() {
    long current = version.get();
    LatestOwners copy = latest;
    if (copy != null && copy.version() == current) {
      return copy;
    }
    if (slowLookups.incrementAndGet() > pieces.size() / PIECES_PER_SLOW_LOOKUP) {
      slowLookups.set(0);
      latest = new LatestOwners(current, List.copyOf(pieces.entrySet()));
    }
    return null;
  }

  private List<Owner> ownersOf(KeyValue position) {
    return requireNonNull(pieces.floorEntry(position)).getValue();
  }

  private ConcurrentNavigableMap<KeyValue, List<Owner>> piecesOf(KeyRange range) {
    pieces.putIfAbsent(range.min(), ownersOf(range.min()));
    if (range.max().isHighest()) {
      return pieces.tailMap(range.min());
    }
    pieces.putIfAbsent(range.max(), ownersOf(range.max()));
    return pieces.subMap(range.min(), range.max());
  }

  private static Stream<Owner> without(List<Owner> owners, ClusterTime since) {
    return owners.stream().filter(owner -> !owner.since().equals(since));
  }
}
