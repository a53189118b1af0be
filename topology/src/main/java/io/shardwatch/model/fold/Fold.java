package io.shardwatch.model.fold;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.event.FeedRecord;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.Route;
import io.shardwatch.model.routing.Router;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Drops replays, routes and sums up the records of one input partition.
 *
 * <p>Each record leads to one small put, which holds its count, token and offset and so commits
 * with the input offset. Sketches stay on the heap until their slice closes.
 */
public final class Fold {
  /** Connectors that share a partition run slightly apart, so a slice stays open this long. */
  private static final int GRACE_SECONDS = 2;

  /** Bounds the heap when one connector delivers a backlog behind another's live events. */
  private static final int MAX_OPEN_SLICES = 6;

  /** The writes of one collection on one shard in an open slice, and the last of them. */
  record Cell(
      long slice,
      String namespace,
      String shard,
      WriteCounts counts,
      String token,
      ClusterTime time,
      long nextOffset) {}

  /** What is known of the partition apart from its open cells. */
  record Position(
      long second,
      long nextOffset,
      long frontier,
      long drainedOffset,
      Skipped skipped,
      boolean heartbeats) {}

  private final String partition;
  private final String keyPrefix;
  private final Router router;
  private final Scope scope;
  private final Consumer<Summary> output;
  private final Shelf<Cell> cells;
  private final Shelf<String> storedTokens;
  private final Shelf<Position> positions;

  private final Map<String, Boolean> watched = new HashMap<>();
  private final Map<String, String> highestTokens = new HashMap<>();
  private final NavigableMap<Long, Map<String, OpenCollection>> open = new TreeMap<>();
  private long second;
  private long nextOffset;
  private long frontier;
  private long drainedOffset;
  private Skipped skipped = Skipped.NONE;
  private boolean heartbeats;

  /** Resumes from whatever the shelves hold for the partition. */
  public Fold(
      String partition, Catalog catalog, Scope scope, Shelves shelves, Consumer<Summary> output) {
    this.partition = partition;
    this.keyPrefix = partition + '\0';
    this.router = new Router(catalog);
    this.scope = scope;
    this.output = output;
    cells = shelves.open("cell", Cell.class);
    storedTokens = shelves.open("token", String.class);
    positions = positionsOn(shelves);
    resume();
  }

  /** The partitions that have state on the shelves. */
  public static List<String> partitionsOn(Shelves shelves) {
    return positionsOn(shelves).keys("");
  }

  private static Shelf<Position> positionsOn(Shelves shelves) {
    return shelves.open("position", Position.class);
  }

  public void accept(FeedRecord record, long offset) {
    nextOffset = offset + 1;
    if (record instanceof FeedRecord.Write write) {
      accept(write);
    } else if (record instanceof FeedRecord.Heartbeat heartbeat) {
      heartbeats = true;
      skip(Skipped.NONE, heartbeat.time());
    } else if (record instanceof FeedRecord.Drop drop) {
      output.accept(new Summary.Dropped(drop.namespace(), drop.time()));
      skip(Skipped.IGNORED, drop.time());
    } else if (record instanceof FeedRecord.Other other) {
      skip(Skipped.IGNORED, other.time());
    } else {
      skip(Skipped.REJECTED, ClusterTime.BEGINNING);
    }
    long reached = Slices.startOf(second - GRACE_SECONDS);
    if (reached > frontier || open.size() > MAX_OPEN_SLICES) {
      frontier = Math.max(frontier, reached);
      send(open.headMap(frontier));
    }
  }

  private void accept(FeedRecord.Write write) {
    if (!watched.computeIfAbsent(write.namespace(), scope::accepts)) {
      skip(Skipped.IGNORED, write.time());
      return;
    }
    String token = write.token();
    String highest = highestToken(write.namespace());
    if (token != null && token.compareTo(highest) <= 0) {
      skip(Skipped.DUPLICATE, write.time());
      return;
    }
    if (token != null) {
      highest = token;
      highestTokens.put(write.namespace(), token);
    }
    second = Math.max(second, write.time().seconds());
    long slice = Slices.startOf(write.time().seconds());
    Route route = router.route(write);
    WriteCounts counts = collectionIn(slice, write.namespace()).add(write, route);
    cells.put(
        cellKey(slice, write.namespace(), route.shard()),
        new Cell(
            slice, write.namespace(), route.shard(), counts, highest, write.time(), nextOffset));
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

  private void skip(Skipped reason, ClusterTime time) {
    skipped = skipped.plus(reason);
    second = Math.max(second, time.seconds());
    savePosition();
  }

  private void send(SortedMap<Long, Map<String, OpenCollection>> slices) {
    slices.forEach(
        (slice, collections) ->
            collections.forEach(
                (namespace, collection) -> {
                  collection.summaries(slice, namespace).forEach(output);
                  collection
                      .shards()
                      .forEach(shard -> cells.delete(cellKey(slice, namespace, shard)));
                  storedTokens.put(keyPrefix + namespace, highestToken(namespace));
                }));
    slices.clear();
    output.accept(new Summary.Mark(partition, frontier, drainedOffset, skipped, heartbeats));
    skipped = Skipped.NONE;
    savePosition();
  }

  private void savePosition() {
    positions.put(
        partition, new Position(second, nextOffset, frontier, drainedOffset, skipped, heartbeats));
  }

  private void resume() {
    Position position = positions.get(partition);
    if (position != null) {
      second = position.second;
      nextOffset = position.nextOffset;
      frontier = position.frontier;
      drainedOffset = position.drainedOffset;
      skipped = position.skipped;
      heartbeats = position.heartbeats;
    }
    for (Cell cell : cells.values(keyPrefix)) {
      collectionIn(cell.slice, cell.namespace).restore(cell.shard, cell.counts, cell.time);
      second = Math.max(second, cell.time.seconds());
      nextOffset = Math.max(nextOffset, cell.nextOffset);
      if (cell.token.compareTo(highestToken(cell.namespace)) > 0) {
        highestTokens.put(cell.namespace, cell.token);
      }
    }
  }

  private String highestToken(String namespace) {
    return highestTokens.computeIfAbsent(
        namespace, key -> requireNonNullElse(storedTokens.get(keyPrefix + key), ""));
  }

  private OpenCollection collectionIn(long slice, String namespace) {
    return open.computeIfAbsent(slice, key -> new LinkedHashMap<>())
        .computeIfAbsent(namespace, key -> new OpenCollection(scope.candidatesOf(namespace)));
  }

  private String cellKey(long slice, String namespace, String shard) {
    return keyPrefix + slice + '\0' + namespace + '\0' + shard;
  }
}
