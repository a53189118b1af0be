package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a series of snapshots into the entries that changed from one to the next. */
public final class CatalogDiff {
  private @Nullable Snapshot previous;
  private ClusterTime baseline = ClusterTime.BEGINNING;

  /** The last entry is always the progress, which vouches for those before it. */
  public List<CatalogEntry> next(Snapshot current) {
    return next(current, List.of());
  }

  /**
   * @param unseen the migrations of a stretch in which no snapshots were taken
   */
  public List<CatalogEntry> next(Snapshot current, List<LoggedMove> unseen) {
    List<CatalogEntry> changes = new ArrayList<>();
    if (previous == null) {
      baseline = current.at();
      changes.add(current.membership());
    }
    Snapshot before =
        previous == null
            ? new Snapshot(current.at(), current.membership(), Map.of(), List.of(), Map.of())
            : previous;
    if (!sameMembers(before.membership(), current.membership())) {
      changes.add(current.membership());
    }
    addPrimaries(before, current, changes);
    // Layouts first: owners without one count as left over, and expire.
    addLayouts(before, current, changes);
    addOwners(before, current, changes);
    changes.addAll(LoggedMove.forgottenIn(current, unseen));
    changes.add(new CatalogEntry.Progress(current.at(), baseline));
    previous = current;
    return changes;
  }

  private static boolean sameMembers(CatalogEntry.Membership a, CatalogEntry.Membership b) {
    return a.shards().equals(b.shards())
        && a.sharded() == b.sharded()
        && a.serverVersion().equals(b.serverVersion())
        && Objects.equals(a.featureVersion(), b.featureVersion());
  }

  private static void addPrimaries(Snapshot before, Snapshot current, List<CatalogEntry> changes) {
    for (CatalogEntry.Primary primary : current.primaries().values()) {
      CatalogEntry.Primary old = before.primaries().get(primary.database());
      if (old == null || !old.since().equals(primary.since())) {
        changes.add(primary);
      } else if (!old.shard().equals(primary.shard())) {
        // Older servers keep the timestamp through movePrimary; it happened after the last poll.
        changes.add(new CatalogEntry.Primary(primary.database(), before.at(), primary.shard()));
      }
    }
    before.primaries().values().stream()
        .filter(old -> !current.primaries().containsKey(old.database()))
        .forEach(
            old ->
                changes.add(
                    new CatalogEntry.Primary(
                        old.database(), old.since(), old.shard(), current.at())));
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged collection keeps its list: skip it unread.
  private static void addOwners(Snapshot before, Snapshot current, List<CatalogEntry> changes) {
    for (CatalogEntry.Layout layout : current.layouts()) {
      if (before.chunksOf(layout) != current.chunksOf(layout)) {
        Set<CatalogEntry.Ownership> known =
            owners(before.chunksOf(layout)).collect(Collectors.toSet());
        owners(current.chunksOf(layout))
            .filter(owner -> !known.contains(owner))
            .forEach(changes::add);
      }
    }
  }

  private static Stream<CatalogEntry.Ownership> owners(List<Chunk> chunks) {
    return chunks.stream().flatMap(chunk -> chunk.history().stream());
  }

  private static void addLayouts(Snapshot before, Snapshot current, List<CatalogEntry> changes) {
    Map<String, CatalogEntry.Layout> gone = new LinkedHashMap<>();
    before.layouts().forEach(layout -> gone.put(layout.key(), layout));
    for (CatalogEntry.Layout layout : current.layouts()) {
      if (!layout.equals(gone.remove(layout.key()))) {
        changes.add(layout.observed(current.at(), null));
      }
    }
    gone.values().forEach(layout -> changes.add(layout.observed(before.at(), current.at())));
  }
}
