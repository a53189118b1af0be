package io.shardwatch.model.mongo.routing;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.polls.PollLog;
import io.shardwatch.model.mongo.routing.CatalogEntry.Layout;
import io.shardwatch.model.mongo.routing.CatalogEntry.Membership;
import io.shardwatch.model.mongo.routing.CatalogEntry.Ownership;
import io.shardwatch.model.mongo.routing.CatalogEntry.Primary;
import io.shardwatch.model.mongo.routing.CatalogEntry.Progress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's entries, indexed for look-up by time. One thread applies them while others read.
 */
public final class Catalog {
  private static final String CLUSTER = "cluster";

  private record HeldSample(long version, Supplier<@Nullable StoredSample> sample) {}

  /** By the fingerprint of the key, which for a chunk would outweigh the entry. */
  private final Map<Long, CatalogEntry> entries = new ConcurrentHashMap<>();

  private final Timelines<String, Membership> memberships =
      new Timelines<>(entry -> CLUSTER, Membership::since);
  private final Timelines<String, Primary> primaries =
      new Timelines<>(Primary::database, Primary::since);
  private final Timelines<String, Layout> layoutsByName =
      new Timelines<>(Layout::namespace, Layout::since);
  private final Timelines<UUID, Layout> layoutsByUuid =
      new Timelines<>(Layout::uuid, Layout::since);
  private final Map<UUID, ChunkMap> chunkMaps = new ConcurrentHashMap<>();
  private final Map<String, HeldSample> samples = new ConcurrentHashMap<>();
  private final PollLog polls = new PollLog();
  private final ActivityLog activity = new ActivityLog();
  private long samplesPut;
  private volatile Progress progress = new Progress(ClusterTime.BEGINNING, ClusterTime.BEGINNING);

  /** From a recording, whose last snapshot holds for ever. */
  public static Catalog of(List<Snapshot> snapshots) {
    var catalog = new Catalog();
    var diff = new CatalogDiff();
    snapshots.stream()
        .sorted(Comparator.comparing(Snapshot::at))
        .forEachOrdered(snapshot -> diff.next(snapshot).forEach(catalog::apply));
    catalog.apply(new Progress(new ClusterTime(Long.MAX_VALUE), catalog.progress.baseline()));
    return catalog;
  }

  public void apply(CatalogEntry entry) {
    CatalogEntry kept = entry;
    if (entry instanceof Ownership ownership) {
      kept = chunkMaps.computeIfAbsent(ownership.uuid(), ChunkMap::new).add(ownership);
    } else if (entry instanceof Layout layout) {
      layoutsByName.put(layout);
      layoutsByUuid.put(layout);
    } else if (entry instanceof Primary primary) {
      primaries.put(primary);
    } else if (entry instanceof Membership membership) {
      memberships.put(membership);
    } else if (entry instanceof Progress latest) {
      progress = latest;
    } else if (entry instanceof CatalogEntry.Logged logged) {
      activity.add(logged.activity());
    }
    entries.put(Fingerprints.of(entry.key()), kept);
  }

  public void remove(String key) {
    CatalogEntry entry = entries.remove(Fingerprints.of(key));
    if (entry instanceof Ownership ownership) {
      chunkMaps.computeIfPresent(
          ownership.uuid(),
          (uuid, chunks) -> {
            chunks.remove(ownership);
            return chunks.isEmpty() ? null : chunks;
          });
    } else if (entry instanceof Layout layout) {
      layoutsByName.remove(layout);
      layoutsByUuid.remove(layout);
    } else if (entry instanceof Primary primary) {
      primaries.remove(primary);
    } else if (entry instanceof Membership membership) {
      memberships.remove(membership);
    } else if (entry instanceof CatalogEntry.Logged logged) {
      activity.remove(logged.activity());
    }
  }

  public ClusterTime completeAsOf() {
    return progress.completeAsOf();
  }

  /** The keys of entries that no event at or after the cutoff needs. */
  public List<String> expired(ClusterTime cutoff) {
    return entries.values().stream()
        .filter(entry -> isExpired(entry, cutoff))
        .map(CatalogEntry::key)
        .toList();
  }

  /** Null for a collection that the config servers did not track at the time. */
  public @Nullable Layout layoutAt(String namespace, ClusterTime time) {
    Layout layout = layoutsByName.at(namespace, time);
    return layout == null || isGone(layout, time) ? null : layout;
  }

  public List<Layout> shardedAt(ClusterTime time) {
    return layoutsByName.keys().stream()
        .sorted()
        .flatMap(namespace -> Stream.ofNullable(layoutAt(namespace, time)))
        .filter(Layout::sharded)
        .toList();
  }

  @Nullable Layout layoutAt(UUID uuid, ClusterTime time) {
    return layoutsByUuid.at(uuid, time);
  }

  public @Nullable String primaryAt(String namespace, ClusterTime time) {
    Membership membership = memberships.at(CLUSTER, time);
    if (membership != null && !membership.sharded() && membership.shards().size() == 1) {
      return membership.shards().get(0).id();
    }
    Primary primary = primaries.at(namespace.substring(0, namespace.indexOf('.')), time);
    return primary == null ? null : primary.shard();
  }

  public ClusterShape shapeAt(ClusterTime time) {
    Membership membership = memberships.at(CLUSTER, time);
    return membership == null
        ? ClusterShape.UNKNOWN
        : ClusterShape.of(membership, memberships.of(CLUSTER), time);
  }

  /** Where a collection's data is. All of an unsharded one is on one shard. */
  public Placement placementOf(String namespace, ClusterTime time) {
    ChunkMap chunks = chunksOf(namespace, time);
    return chunks == null
        ? Placement.allOn(requireNonNullElse(primaryAt(namespace, time), Route.NOWHERE))
        : chunks.placementAt(time);
  }

  /**
   * When a range of the collection last came to a shard; the beginning if none is known to have.
   */
  public ClusterTime lastMoveOf(String namespace, ClusterTime time) {
    ChunkMap chunks = chunksOf(namespace, time);
    return chunks == null ? ClusterTime.BEGINNING : chunks.lastMoveBy(time);
  }

  private @Nullable ChunkMap chunksOf(String namespace, ClusterTime time) {
    Layout layout = layoutAt(namespace, time);
    return layout == null ? null : chunkMaps.get(layout.uuid());
  }

  public @Nullable CollectionDetails detailsOf(String namespace) {
    return entries.get(Fingerprints.of(CatalogEntry.Details.keyOf(namespace)))
            instanceof CatalogEntry.Details known
        ? known.details()
        : null;
  }

  /** Unknown until the catalog connector has read them. */
  public Resources resources() {
    return entries.get(Fingerprints.of(CatalogEntry.ClusterResources.KEY))
            instanceof CatalogEntry.ClusterResources known
        ? known.resources()
        : Resources.UNKNOWN;
  }

  /** Those of which mongos reaches no primary, where that is known. */
  public List<String> silentShards() {
    return entries.get(Fingerprints.of(CatalogEntry.SilentShards.KEY))
            instanceof CatalogEntry.SilentShards known
        ? known.shards()
        : List.of();
  }

  public CatalogEntry.@Nullable Part partOf(String key, int index) {
    return entries.get(Fingerprints.of(CatalogEntry.Part.keyOf(key, index)))
            instanceof CatalogEntry.Part known
        ? known
        : null;
  }

  /** The latest sample of a collection's stored documents, if there is one. */
  public @Nullable StoredSample sampleOf(String namespace) {
    HeldSample held = samples.get(namespace);
    return held == null ? null : held.sample.get();
  }

  /** Changes with each new sample of the collection; 0 without one. */
  public long sampleVersionOf(String namespace) {
    HeldSample held = samples.get(namespace);
    return held == null ? 0 : held.version;
  }

  /** Samples are large and seldom needed, so they may stay encoded until they are asked for. */
  public void putSample(String namespace, Supplier<@Nullable StoredSample> sample) {
    samples.put(namespace, new HeldSample(++samplesPut, sample));
  }

  public void removeSample(String namespace) {
    samples.remove(namespace);
  }

  /** The polls of reads and operation time. Empty without a poller. */
  public PollLog polls() {
    return polls;
  }

  public ActivityLog activity() {
    return activity;
  }

  @Nullable ChunkMap chunksOf(UUID uuid) {
    return chunkMaps.get(uuid);
  }

  private boolean isExpired(CatalogEntry entry, ClusterTime cutoff) {
    if (entry instanceof Ownership ownership) {
      List<Layout> layouts = layoutsByUuid.of(ownership.uuid());
      ChunkMap chunks = chunkMaps.get(ownership.uuid());
      return layouts.stream().allMatch(layout -> isGone(layout, cutoff))
          || (chunks != null && chunks.isSuperseded(ownership, cutoff));
    }
    if (entry instanceof Layout layout) {
      return isGone(layout, cutoff);
    }
    if (entry instanceof CatalogEntry.Details details) {
      return cutoff.isAfter(details.seenAt());
    }
    if (entry instanceof CatalogEntry.ClusterResources known) {
      return cutoff.seconds() > known.resources().readAt();
    }
    if (entry instanceof CatalogEntry.Logged logged) {
      return cutoff.seconds() > logged.activity().at() || !activity.keeps(logged.activity());
    }
    if (entry instanceof CatalogEntry.Part part) {
      return cutoff.isAfter(part.sentAt()) && !entries.containsKey(Fingerprints.of(part.whole()));
    }
    if (entry instanceof Primary primary) {
      ClusterTime goneAt = primary.goneAt();
      return (goneAt != null && cutoff.isAfter(goneAt)) || primaries.isSuperseded(primary, cutoff);
    }
    return entry instanceof Membership membership && memberships.isSuperseded(membership, cutoff);
  }

  /** A layout that a restarted connector did not list again went while the connector was down. */
  private boolean isGone(Layout layout, ClusterTime time) {
    ClusterTime baseline = progress.baseline();
    ClusterTime goneAt =
        layout.goneAt() == null && baseline.isAfter(layout.seenAt()) ? baseline : layout.goneAt();
    return goneAt != null && !goneAt.isAfter(time);
  }
}
