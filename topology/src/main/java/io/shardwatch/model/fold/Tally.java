package io.shardwatch.model.fold;

import io.shardwatch.model.event.Operation;
import java.util.function.Consumer;

/** The writes of one collection on one shard in an open slice. */
final class Tally {
  private long inserts;
  private long updates;
  private long replaces;
  private long deletes;
  private long insertedBytes;
  private long changedBytes;
  private long unsized;
  private WriteCounts saved;

  Tally(WriteCounts saved) {
    this.saved = saved;
    inserts = saved.inserts();
    updates = saved.updates();
    replaces = saved.replaces();
    deletes = saved.deletes();
    insertedBytes = saved.insertedBytes();
    changedBytes = saved.changedBytes();
    unsized = saved.unsized();
  }

  void add(Operation operation, int bytes) {
    switch (operation) {
      case INSERT -> {
        inserts++;
        insertedBytes += bytes;
      }
      case UPDATE -> {
        updates++;
        changedBytes += bytes;
      }
      case REPLACE -> {
        replaces++;
        changedBytes += bytes;
      }
      case DELETE -> deletes++;
    }
    if (bytes == 0 && operation != Operation.DELETE) {
      unsized++;
    }
  }

  WriteCounts counts() {
    return new WriteCounts(
        inserts, updates, replaces, deletes, insertedBytes, changedBytes, unsized);
  }

  /** Hands over the counts if they have changed since it last did. */
  void save(Consumer<WriteCounts> store) {

    WriteCounts counts = counts();
    if (!counts.equals(saved)) {
      saved = counts;
      store.accept(counts);
    }
  }

  boolean wasSaved() {
    return saved.total() > 0;
  }
}
