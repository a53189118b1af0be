package io.shardwatch.model.rules;

import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import org.jspecify.annotations.Nullable;

/** Why a shard takes more than its share. */
public sealed interface Cause {
  /** The public names of the causes. */
  enum Kind {
    HOT_KEY,
    MONOTONIC_KEY,
    LOW_CARDINALITY,
    HOT_RANGE,
    UNSHARDED_COLLECTION,
    LARGE_DOCUMENTS,
    SLOW_OPERATIONS,
    SLOW_SHARD,
    TIME_SERIES,
    SWEEP,
    HOT_TENANT
  }

  /** The collection behind most of the excess. */
  String namespace();

  Kind kind();

  /**
   * @param share of the collection's load in the alert's metric
   */
  record HeavyValue(String namespace, KeyPattern key, KeyValue value, double share)
      implements Cause {
    @Override
    public Kind kind() {
      return Kind.HOT_KEY;
    }
  }

  /**
   * A value of the key's first field, which its other fields can divide.
   *
   * @param share of the collection's writes
   */
  record HotTenant(String namespace, KeyPattern key, KeyValue value, double share)
      implements Cause {
    @Override
    public Kind kind() {
      return Kind.HOT_TENANT;
    }
  }

  record KeyEdge(String namespace, KeyPattern key, Edge edge) implements Cause {
    @Override
    public Kind kind() {
      return Kind.MONOTONIC_KEY;
    }
  }

  record CoarseKey(String namespace, KeyPattern key, long values) implements Cause {
    @Override
    public Kind kind() {
      return Kind.LOW_CARDINALITY;
    }
  }

  /**
   * Updates or deletes that go through the keys in order, as a batch job's do.
   *
   * @param share of the collection's writes
   */
  record Sweep(String namespace, KeyPattern key, Direction direction, double share)
      implements Cause {
    @Override
    public Kind kind() {
      return Kind.SWEEP;
    }
  }

  record HotRange(String namespace) implements Cause {
    @Override
    public Kind kind() {
      return Kind.HOT_RANGE;
    }
  }

  record Unsharded(String namespace) implements Cause {
    @Override
    public Kind kind() {
      return Kind.UNSHARDED_COLLECTION;
    }
  }

  /**
   * @param from the lowest position of the stretch that most of the shard's sampled reads ask for
   * @param to and the highest
   * @param share of the collection's reads that ask for it
   */
  record ReadRange(String namespace, KeyPattern key, KeyValue from, KeyValue to, double share)
      implements Cause {
    @Override
    public Kind kind() {
      return Kind.HOT_RANGE;
    }
  }

  /** More reads of a sharded collection, with no sample that says of which values. */
  record UnplacedReads(String namespace, Why why) implements Cause {
    /** What keeps the reads from being placed. */
    public enum Why {
      NOT_SAMPLED,
      SERVER_TOO_OLD,
      SAMPLE_UNFIT
    }

    @Override
    public Kind kind() {
      return Kind.HOT_RANGE;
    }
  }

  /**
   * @param bytes the mean size of the collection's writes on the shard
   */
  record LargeWrites(String namespace, double bytes) implements Cause {
    @Override
    public Kind kind() {
      return Kind.LARGE_DOCUMENTS;
    }
  }

  /**
   * @param seconds that one of the collection's operations takes on the shard
   * @param usualSeconds and on its peers; null where they have none
   * @param wholeShard whether the shard's other collections are slow too
   */
  record Slow(String namespace, double seconds, @Nullable Double usualSeconds, boolean wholeShard)
      implements Cause {
    @Override
    public Kind kind() {
      return wholeShard ? Kind.SLOW_SHARD : Kind.SLOW_OPERATIONS;
    }
  }

  record TimeSeries(String namespace) implements Cause {
    @Override
    public Kind kind() {
      return Kind.TIME_SERIES;
    }
  }
}
