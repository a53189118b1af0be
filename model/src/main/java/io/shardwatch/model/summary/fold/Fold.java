package io.shardwatch.model.summary.fold;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.Router;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drops replays, routes and sums up the records of one input partition.
 *
 * <p>It works on the heap. Counts are exact across a crash as long as {@link #save} runs in each
 * transaction that commits input offsets. Sketches are not saved until their slice closes.
 */
public final class Fold {
  /** Connectors that share a partition run slightly apart, so a slice stays open this long. */
  private static final int GRACE_SECONDS = 2;

  /** Bounds the heap when one connector delivers a backlog behind another's live events. */
  private static final int MAX_OPEN_SLICES = 6;

  private static final long EXPIRE_EVERY_SECONDS = Duration.ofHours(1).toSeconds();

  /**
   * The writes of one collection in an open slice. They share a record, since one for each shard
   * costs about as much to save as the writes cost to fold.
   *
   * @param counts of them all
   * @param routed those of them that have a shard
   */
  record Cell(
      long slice,
      String namespace,
      WriteCounts counts,
      Map<String, WriteCounts> routed,
      ClusterTime time,
      long nextOffset) {}

  /** What is known of the partition apart from its open cells. */
  record Position(
      long second, long nextOffset, long frontier, long drainedOffset, Skipped skipped) {}

  private final String partition;
  private final String keyPrefix;
  private final Router router;
  private final Scope scope;
  private final Consumer<Summary> output;
  private final Shelf<Cell> cells;
  private final Shelf<Position> positions;
  private final ReplayMarks marks;
  private final Reopening reopening;
  private final NavigableMap<Long, Map<String, OpenCollection>> open = new TreeMap<>();

  /** The open slice that the last write went to, as nearly every next one will. */
  private @Nullable Map<String, OpenCollection> latestOpen;

  private long latestSlice;
  private long second;
  private long nextOffset;
  private long frontier;
  private long drainedOffset;
  private Skipped skipped = Skipped.NONE;

  private boolean unsaved;

  /** Resumes from whatever the shelves hold for the partition. */
  public Fold(
      String partition, Catalog catalog, Scope scope, Shelves shelves, Consumer<Summary> output) {
    this.partition = partition;
    this.keyPrefix = partition + '\0';
    this.router = new Router(catalog);
    this.scope = scope;
    this.output = output;
    cells = shelves.open("cell", Cell.class);
    positions = positionsOn(shelves);
    marks = new ReplayMarks(keyPrefix, scope, shelves);
    reopening = new Reopening(partition, shelves);
    resume();
  }

  /** The partitions that have state on the shelves. */
  public static List<String> partitionsOn(Shelves shelves) {
    return positionsOn(shelves).keys("");
  }

  private static Shelf<Position> positionsOn(Shelves shelves) {
    return shelves.open("position", Position.class);
  }

  /** The latest time of any record so far, in epoch seconds. */
  public long second() {
    return second;
  }

  public void accept(FeedRecord record, long offset) {
    nextOffset = offset + 1;
    unsaved = true;
    reopening.gapBefore(record).ifPresent(output);
    if (record instanceof FeedRecord.Write write) {
      accept(write);
    } else {
      acceptOther(record);
    }
    long reached = Slices.startOf(second - GRACE_SECONDS);
    if (reached > frontier || open.size() > MAX_OPEN_SLICES) {
      if (reached / EXPIRE_EVERY_SECONDS > frontier / EXPIRE_EVERY_SECONDS) {
        // By the time before this record, which may have jumped ahead of a replay.
        marks.expire(frontier);
      }
      frontier = Math.max(frontier, reached);
      send(open.headMap(frontier));
    }
  }

  private void accept(FeedRecord.Write write) {
    ReplayMarks.Verdict verdict = marks.see(write.namespace(), write.token());
    if (verdict != ReplayMarks.Verdict.NEW) {
      skip(
          verdict == ReplayMarks.Verdict.REPLAYED ? Skipped.DUPLICATE : Skipped.IGNORED,
          write.time());
      return;
    }
    second = Math.max(second, write.time().seconds());
    collectionIn(Slices.startOf(write.time().seconds()), write.namespace())
        .add(write, router.route(write));
  }

  private void acceptOther(FeedRecord record) {
    if (record instanceof FeedRecord.Heartbeat heartbeat) {

      skip(Skipped.NONE, heartbeat.time());
    } else if (record instanceof FeedRecord.Gap gap) {
      output.accept(new Summary.Gap(gap.from().seconds(), gap.until().seconds()));
      skip(Skipped.NONE, gap.until());
    } else if (record instanceof FeedRecord.Drop drop) {
      drop.namespaces().stream()
          .filter(scope::accepts)
          .forEach(namespace -> output.accept(new Summary.Dropped(namespace, drop.time())));
      skip(Skipped.IGNORED, drop.time());
    } else {
      skip(
          record instanceof FeedRecord.Malformed ? Skipped.REJECTED : Skipped.IGNORED,
          record.time());
    }
  }

  /** Sends the open slices as they stand, so that a quiet partition holds nobody back. */
  public void drain() {
    if (drainedOffset < nextOffset) {
      drainedOffset = nextOffset;
      send(open);
    }
  }

  /** Ends a finite input: no straggler can follow, so the grace period does not apply. */
  public void finish() {
    frontier = Math.max(frontier, Slices.startOf(second));
    drainedOffset = nextOffset;
    send(open);
  }

  public boolean hasUnsavedChanges() {
    return unsaved;
  }

  /** Puts whatever has changed on the shelves. */
  public void save() {
    if (!unsaved) {
      return;
    }
    unsaved = false;
    marks.save();

    open.forEach(
        (slice, collections) ->
            collections.forEach((namespace, collection) -> save(slice, namespace, collection)));
    positions.put(partition, new Position(second, nextOffset, frontier, drainedOffset, skipped));
  }

  private void save(long slice, String namespace, OpenCollection collection) {
    if (collection.hasChanged()) {
      String key = cellKey(slice, namespace);
      collection.cellKeys().stream().filter(other -> !other.equals(key)).forEach(cells::delete);
      cells.put(key, collection.toCell(slice, namespace, nextOffset));
      collection.savedAs(key);
    }
  }

  private void skip(Skipped reason, ClusterTime time) {
    skipped = skipped.plus(reason);
    second = Math.max(second, time.seconds());
  }

  private void send(SortedMap<Long, Map<String, OpenCollection>> slices) {
    slices.forEach(
        (slice, collections) ->
            collections.forEach((namespace, collection) -> send(slice, namespace, collection)));
    slices.clear();
    latestOpen = null;
    output.accept(new Summary.Mark(partition, frontier, drainedOffset, skipped));
    skipped = Skipped.NONE;
    unsaved = true;
  }

  private void send(long slice, String namespace, OpenCollection collection) {
    collection.summaries(slice, namespace).forEach(output);
    collection.cellKeys().forEach(cells::delete);
  }

  private void resume() {
    Position position = positions.get(partition);
    if (position != null) {
      second = position.second;
      nextOffset = position.nextOffset;
      frontier = position.frontier;
      drainedOffset = position.drainedOffset;
      skipped = position.skipped;
    }
    for (String key : cells.keys(keyPrefix)) {
      Cell cell = requireNonNull(cells.get(key));
      collectionsIn(cell.slice)
          .computeIfAbsent(cell.namespace, this::newCollection)
          .restore(key, cell);
      second = Math.max(second, cell.time.seconds());
      nextOffset = Math.max(nextOffset, cell.nextOffset);
    }
  }

  private OpenCollection collectionIn(long slice, String namespace) {
    Map<String, OpenCollection> collections = collectionsIn(slice);
    OpenCollection known = collections.get(namespace);
    return known != null
        ? known
        : collections.computeIfAbsent(
            collections.size() < Limits.COLLECTIONS ? namespace : Limits.OTHER_COLLECTIONS,
            this::newCollection);
  }

  private Map<String, OpenCollection> collectionsIn(long slice) {
    if (latestOpen == null || slice != latestSlice) {
      latestSlice = slice;
      latestOpen = open.computeIfAbsent(slice, key -> new LinkedHashMap<>());
    }
    return latestOpen;
  }

  private OpenCollection newCollection(String namespace) {
    return new OpenCollection(
        !namespace.equals(Limits.OTHER_COLLECTIONS), scope.candidatesOf(namespace));
  }

  private String cellKey(long slice, String namespace) {
    return keyPrefix + slice + '\0' + namespace;
  }
}
