package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Writes that are yet to be sketched, as plain bytes. A sketch in the making takes ten times the
 * heap for each write, in many objects, and a fold may have thousands open.
 */
final class WriteLog {
  private static final int MAX_BYTES = 64 << 10;
  private static final int FIRST_BYTES = 512;
  private static final List<Operation> OPERATIONS = List.of(Operation.values());

  private final boolean hashed;
  private final Packer out = new Packer(FIRST_BYTES);
  private final List<String> shards = new ArrayList<>();

  /**
   * @param hashed whether a key's position differs from its value
   */
  WriteLog(boolean hashed) {
    this.hashed = hashed;
  }

  void add(Row row, KeyValue position) {
    out.bits(row.draw()).bits(row.time().packed()).number(OPERATIONS.indexOf(row.operation()));
    out.key(row.key()).key(row.id()).signed(row.bytes());
    shards.add(row.shard());
    if (hashed) {
      out.key(position);
    }
  }

  boolean isFull() {
    return out.size() > MAX_BYTES;
  }

  /** Each row with its position, in the order in which they came. */
  void forEach(BiConsumer<Row, KeyValue> action) {
    var in = new Unpacker(out.toBytes());
    for (String shard : shards) {
      var row =
          new Row(
              in.bits(),
              new ClusterTime(in.bits()),
              OPERATIONS.get((int) in.number()),
              in.key(),
              in.key(),
              (int) in.signed(),
              shard);
      action.accept(row, hashed ? in.key() : row.key());
    }
  }
}
