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
import java.util.ArrayList;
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
 * transaction that commits input offsets. Sketches are not saved until they are sent.
 */
public final class Fold {
  /** Connectors that share a partition run slightly apart, so a slice stays open this long. */
  private static final int GRACE_SECONDS = 2;

  /** Bounds the heap when one connector delivers a backlog behind another's live events. */
  private static final int MAX_OPEN_SLICES = 6;

  /**
   * The first collections of a slice, which are mostly its busiest, have their sketches sent with
   * it. The others' are held until the end of the key window's step, since each costs the judge
   * about the same whatever it holds.
   */
  static final int SKETCHED_EACH_SLICE = 50;

  /**
   * The writes of those others are routed in batches, one collection after another. One at a time,
   * each write would miss the processor's cache at every step.
   */
  private static final int BATCH = 16_384;

  private static final long EXPIRE_EVERY_SECONDS = Duration.ofHours(1).toSeconds();

  /**
   * The writes of one collection in an open slice. They share a record, since one for each shard
   * costs about as much to save as the writes cost to fold.
   */
  record Cell(
      long slice, String namespace, ShardCounts counts, ClusterTime time, long nextOffset) {}

  /** What is known of the partition apart from its open cells. */
  record Position(
      long second, long nextOffset, long frontier, long drainedOffset, Skipped skipped) {}

  private final String partition;
  private final String keyPrefix;
  private final Router router;
  private final Scope scope;
  private final long holdSeconds;
  private final Consumer<Summary> output;
  private final Shelf<Cell> cells;
  private final Shelf<Position> positions;
  private final ReplayMarks marks;
  private final Reopening reopening;
  private final NavigableMap<Long, Map<String, OpenCollection>> open = new TreeMap<>();

  /** Those with writes that are yet to be routed. */
  private final List<OpenCollection> queued = new ArrayList<>();

  /** By the end of their step. */
  private final NavigableMap<Long, Map<String, OpenSketches>> held = new TreeMap<>();

  /** The open slice that the last write went to, as nearly every next one will. */
  private @Nullable Map<String, OpenCollection> latestOpen;

  private long latestSlice;
  private int queuedWrites;
  private long second;
  private long nextOffset;
  private long frontier;
  private long drainedOffset;
  private Skipped skipped = Skipped.NONE;

  private boolean unsaved;

  /** Sends every sketch with its slice. */
  public Fold(
      String partition, Catalog catalog, Scope scope, Shelves shelves, Consumer<Summary> output) {
    this(partition, catalog, scope, Slices.SECONDS, shelves, output);
  }

  /**
   * Resumes from whatever the shelves hold for the partition.
   *
   * @param holdSeconds for how long a crowd's sketches are held. It must divide the key window's
   *     step
   */
  public Fold(
      String partition,
      Catalog catalog,
      Scope scope,
      long holdSeconds,
      Shelves shelves,
      Consumer<Summary> output) {
    this.holdSeconds = holdSeconds;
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
      sendBefore(frontier);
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
    OpenCollection collection =
        collectionIn(Slices.startOf(write.time().seconds()), write.namespace());
    if (!collection.isHeld()) {
      collection.add(write, router.route(write));
      return;
    }
    if (collection.enqueue(write)) {
      queued.add(collection);
    }
    if (++queuedWrites >= BATCH) {
      addQueued();
    }
  }

  private void addQueued() {
    queued.forEach(collection -> collection.addQueued(router));
    queued.clear();
    queuedWrites = 0;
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
      sendBefore(Long.MAX_VALUE);
    }
  }

  /** Ends a finite input: no straggler can follow, so the grace period does not apply. */
  public void finish() {
    frontier = Math.max(frontier, Slices.startOf(second));
    drainedOffset = nextOffset;
    sendBefore(Long.MAX_VALUE);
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
    addQueued();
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

  private void sendBefore(long end) {
    addQueued();
    SortedMap<Long, Map<String, OpenCollection>> slices = open.headMap(end);
    slices.forEach(
        (slice, collections) ->
            collections.forEach((namespace, collection) -> send(slice, namespace, collection)));
    slices.clear();
    latestOpen = null;
    Map<Long, Map<String, OpenSketches>> steps = held.headMap(end, true);
    steps
        .values()
        .forEach(step -> step.values().forEach(sketches -> sketches.alone().forEach(output)));
    steps.clear();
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
          .computeIfAbsent(cell.namespace, this::sketchedAtOnce)
          .restore(key, cell);
      second = Math.max(second, cell.time.seconds());
      nextOffset = Math.max(nextOffset, cell.nextOffset);
    }
  }

  private OpenCollection collectionIn(long slice, String namespace) {
    Map<String, OpenCollection> collections = collectionsIn(slice);
    OpenCollection known = collections.get(namespace);
    if (known != null) {
      return known;
    }
    if (collections.size() >= Limits.COLLECTIONS) {
      return collections.computeIfAbsent(Limits.OTHER_COLLECTIONS, this::sketchedAtOnce);
    }
    boolean holds = collections.size() >= SKETCHED_EACH_SLICE && holdSeconds > Slices.SECONDS;
    return collections.computeIfAbsent(
        namespace, name -> holds ? sketchedByStep(slice, name) : sketchedAtOnce(name));
  }

  private Map<String, OpenCollection> collectionsIn(long slice) {
    if (latestOpen == null || slice != latestSlice) {
      latestSlice = slice;
      latestOpen = open.computeIfAbsent(slice, key -> new LinkedHashMap<>());
    }
    return latestOpen;
  }

  private OpenCollection sketchedAtOnce(String namespace) {
    return new OpenCollection(
        namespace.equals(Limits.OTHER_COLLECTIONS) ? null : newSketches(namespace), false);
  }

  private OpenCollection sketchedByStep(long slice, String namespace) {
    return new OpenCollection(
        held.computeIfAbsent(
                slice - slice % holdSeconds + holdSeconds, end -> new LinkedHashMap<>())
            .computeIfAbsent(namespace, this::newSketches),
        true);
  }

  private OpenSketches newSketches(String namespace) {
    return new OpenSketches(scope.candidatesOf(namespace));
  }

  private String cellKey(long slice, String namespace) {
    return keyPrefix + slice + '\0' + namespace;
  }
}
