package io.shardwatch.model.fold;

import io.shardwatch.model.event.Operation;

/** Exact counts by operation. */
public record WriteCounts(
    long inserts, long updates, long replaces, long deletes, long insertedBytes) {
  public static final WriteCounts NONE = new WriteCounts(0, 0, 0, 0, 0);

  public static WriteCounts of(Operation operation, long count, long bytes) {
    return switch (operation) {
      case INSERT -> new WriteCounts(count, 0, 0, 0, bytes);
      case UPDATE -> new WriteCounts(0, count, 0, 0, 0);
      case REPLACE -> new WriteCounts(0, 0, count, 0, 0);
      case DELETE -> new WriteCounts(0, 0, 0, count, 0);
    };
  }

  public long count(Operation operation) {
    return switch (operation) {
      case INSERT -> inserts;
      case UPDATE -> updates;
      case REPLACE -> replaces;
      case DELETE -> deletes;
    };
  }

  public long total() {
    return inserts + updates + replaces + deletes;
  }

  public WriteCounts plus(WriteCounts other) {
    return new WriteCounts(
        inserts + other.inserts,
        updates + other.updates,
        replaces + other.replaces,
        deletes + other.deletes,
        insertedBytes + other.insertedBytes);
  }
}
