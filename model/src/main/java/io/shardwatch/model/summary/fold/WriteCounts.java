package io.shardwatch.model.summary.fold;

import io.shardwatch.model.mongo.event.Operation;

/**
 * Exact counts by operation.
 *
 * @param changedBytes of replacing documents, and of the fields that updates set
 * @param unsized the inserts, updates and replacements whose events gave no size
 */
public record WriteCounts(
    long inserts,
    long updates,
    long replaces,
    long deletes,
    long insertedBytes,
    long changedBytes,
    long unsized) {
  public static final WriteCounts NONE = new WriteCounts(0, 0, 0, 0, 0, 0, 0);

  /**
   * @param bytes of them all, or 0 where unknown
   */
  public static WriteCounts of(Operation operation, long count, long bytes) {
    long unsized = bytes == 0 ? count : 0;
    return switch (operation) {
      case INSERT -> new WriteCounts(count, 0, 0, 0, bytes, 0, unsized);
      case UPDATE -> new WriteCounts(0, count, 0, 0, 0, bytes, unsized);
      case REPLACE -> new WriteCounts(0, 0, count, 0, 0, bytes, unsized);
      case DELETE -> new WriteCounts(0, 0, 0, count, 0, 0, 0);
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

  /** The writes that {@link #writtenBytes} are of. */
  public long sized() {
    return total() - deletes - unsized;
  }

  public long writtenBytes() {
    return insertedBytes + changedBytes;
  }

  public WriteCounts plus(WriteCounts other) {
    return new WriteCounts(
        inserts + other.inserts,
        updates + other.updates,
        replaces + other.replaces,
        deletes + other.deletes,
        insertedBytes + other.insertedBytes,
        changedBytes + other.changedBytes,
        unsized + other.unsized);
  }
}
