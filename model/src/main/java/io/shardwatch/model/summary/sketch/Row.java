package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyValue;

/**
 * One sampled write.
 *
 * @param draw a hash of the event, which decides whether a sample keeps it
 * @param key the raw key value
 * @param id the document's {@code _id}
 */
public record Row(
    long draw,
    ClusterTime time,
    Operation operation,
    KeyValue key,
    KeyValue id,
    int bytes,
    String shard) {

  public Row on(String other) {
    return new Row(draw, time, operation, key, id, bytes, other);
  }

  public Row withKey(KeyValue other) {
    return new Row(draw, time, operation, other, id, bytes, shard);
  }

  public Row at(ClusterTime other) {
    return new Row(draw, other, operation, key, id, bytes, shard);
  }
}
