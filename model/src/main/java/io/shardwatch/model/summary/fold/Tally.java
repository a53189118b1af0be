package io.shardwatch.model.summary.fold;

import io.shardwatch.model.mongo.event.Operation;

/** Counts that are being added up. */
final class Tally {
  private long inserts;
  private long updates;
  private long replaces;
  private long deletes;
  private long insertedBytes;
  private long changedBytes;
  private long unsized;

  void add(WriteCounts more) {
    inserts += more.inserts();
    updates += more.updates();
    replaces += more.replaces();
    deletes += more.deletes();
    insertedBytes += more.insertedBytes();
    changedBytes += more.changedBytes();
    unsized += more.unsized();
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
}
