package io.shardwatch.model.fold;

import io.shardwatch.model.event.Operation;
import java.util.function.Consumer;

/** The writes of one collection on one shard in an open slice. */
final class Tally {
  private WriteCounts counts;
  private WriteCounts saved;

  Tally(WriteCounts saved) {
    this.saved = saved;
    counts = saved;
  }

  void add(Operation operation, int bytes) {
    counts = counts.plus(WriteCounts.of(operation, 1, bytes));
  }

  WriteCounts counts() {
    return counts;
  }

  /** Hands over the counts if they have changed since it last did. */
  void save(Consumer<WriteCounts> store) {

    if (!counts.equals(saved)) {
      saved = counts;
      store.accept(counts);
    }
  }

  boolean wasSaved() {
    return saved.total() > 0;
  }
}
