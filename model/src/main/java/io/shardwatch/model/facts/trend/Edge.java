package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.Row;

/**
 * A moving front of the key space that inserts follow.
 *
 * @param direction {@code NONE} for a hand-over, in which one value at a time takes them
 * @param share of the collection's inserts
 * @param prefix the leading values that those inserts share; empty for the collection's own edge
 * @param shard where the latest of them went
 */
public record Edge(Direction direction, double share, KeyValue prefix, String shard) {
  public boolean handsOver() {
    return direction == Direction.NONE;
  }

  public boolean couldHold(Row row) {
    return row.operation() == Operation.INSERT
        && row.shard().equals(shard)
        && prefix.sharedFields(row.key()) == prefix.size();
  }
}
