package io.shardwatch.connectors.stored;

import com.mongodb.ReadPreference;
import io.shardwatch.model.mongo.polls.CounterReading.Row;
import java.util.List;

/** The reads of MongoDB's operation counters. Each may throw a {@code MongoException}. */
interface CounterReads {
  /** By the server's clock. */
  long epochMillis();

  /** Of every collection and view, from one member of each shard, in one internal call. */
  List<Row> ofAll(ReadPreference member, int limit);

  /** Of one collection, in the documented way. Empty if it has just been dropped. */
  List<Row> of(String namespace, ReadPreference member);
}
