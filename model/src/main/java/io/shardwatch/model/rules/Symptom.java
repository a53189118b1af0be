package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.RouterLoad;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.forecast.Headroom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rule found. Rates are in its {@link #metric}, and each limit is in its figure's unit. */
public sealed interface Symptom {
  AlertKind kind();

  default Metric metric() {
    return Metric.WRITES;
  }

  /** The public name of what it measures. */
  default String measured() {
    return Labels.of(metric());
  }

  /** The shard, collection or router that its rule judges. */
  String subject();

  /** Where the writes go, if they go to one shard. */
  default @Nullable String shard() {
    return null;
  }

  /** When a line will be crossed, for a symptom that looks ahead. */
  default @Nullable Expectation expectation() {
    return null;
  }

  /** A symptom of a shard. */
  sealed interface OfShard extends Symptom {
    Reading reading();

    @Override
    default Metric metric() {
      return reading().metric;
    }

    @Override
    default String shard() {
      return reading().shard;
    }

    @Override
    default String subject() {
      return reading().shard;
    }
  }

  /** A symptom of a collection. */
  sealed interface OfCollection extends Symptom {
    String namespace();

    @Override
    default String subject() {
      return namespace();
    }
  }

  /** A symptom of a collection under one shard key. */
  sealed interface OfKey extends OfCollection {

    KeyPattern key();
  }

  /**
   * A shard's load beside a line.
   *
   * @param usualRate null for a shard without peers
   * @param writes null where those are its metric
   * @param bySize whether the usual rate is scaled, since its peers have other capacities
   */
  record Reading(
      String shard,
      Metric metric,
      double rate,
      @Nullable Double usualRate,
      @Nullable Double capacity,
      double limit,
      @Nullable Writes writes,
      boolean bySize) {
    /** Of writes. */
    public Reading(
        String shard,
        double rate,
        @Nullable Double usualRate,
        @Nullable Double capacity,
        double limit) {
      this(shard, Metric.WRITES, rate, usualRate, capacity, limit, null, false);
    }

    /** The rate as a share of the line. */
    public double pressure() {
      return rate / limit;
    }
  }

  /** The writes per second of a shard and of its peers. */
  record Writes(double rate, double usualRate) {}

  record HotShard(Reading reading) implements OfShard {
    @Override
    public AlertKind kind() {
      return AlertKind.HOT_SHARD;
    }
  }

  /**
   * @param toCapacity whether the line that it will reach is its capacity
   * @param rise how much the trend has lately added to its rate
   * @param source whose rise it is; null where only the shard's total shows it
   */
  record Heating(
      Reading reading,
      boolean toCapacity,
      Forecast.Course course,
      double rise,
      long trendSeconds,
      Expectation expectation,
      @Nullable Source source)
      implements OfShard {
    @Override
    public AlertKind kind() {
      return AlertKind.HOT_SHARD_FORECAST;
    }
  }

  /**
   * @param shards how many the collection may use
   */
  record HotKey(
      String namespace,
      KeyPattern key,
      KeyValue value,
      @Nullable String shard,
      double share,
      double limit,
      double rate,
      int shards)
      implements OfKey {
    @Override
    public AlertKind kind() {
      return AlertKind.HOT_KEY;
    }
  }

  record MovingEdge(String namespace, KeyPattern key, Edge edge, double limit, double rate)
      implements OfKey {
    @Override
    public AlertKind kind() {
      return AlertKind.MONOTONIC_KEY;
    }

    @Override
    public String shard() {
      return edge.shard();
    }
  }

  record FewValues(
      String namespace, KeyPattern key, long values, double limit, double rate, int shards)
      implements OfKey {
    @Override
    public AlertKind kind() {
      return AlertKind.LOW_CARDINALITY;
    }
  }

  /**
   * A value of which only the writes are known.
   *
   * @param bytes what the value has gained in the last {@code seconds}
   * @param expectation null once it has passed the limit
   */
  record GrowingValue(
      String namespace,
      KeyPattern key,
      KeyValue value,
      @Nullable String shard,
      double bytes,
      long seconds,
      double bytesPerSecond,
      double limit,
      @Nullable Expectation expectation)
      implements OfKey {
    @Override
    public AlertKind kind() {
      return AlertKind.JUMBO_FORECAST;
    }
  }

  /**
   * A value whose stored size is known.
   *
   * @param margin the true size is within this of {@code bytes}
   * @param flaggedChunks how many of the collection's chunks MongoDB has flagged as jumbo
   * @param expectation null once it has passed the limit, or has come near and stopped
   */
  record LargeValue(
      String namespace,
      KeyPattern key,
      KeyValue value,
      String shard,
      double bytes,
      double margin,
      ValueSize.Basis basis,
      double bytesPerSecond,
      double limit,
      int flaggedChunks,
      @Nullable Expectation expectation)
      implements OfKey {
    @Override
    public AlertKind kind() {
      return AlertKind.JUMBO_FORECAST;
    }
  }

  /**
   * @param ranges the first few of the chunks that MongoDB has flagged as jumbo
   */
  record FlaggedChunks(String namespace, KeyPattern key, int count, List<KeyRange> ranges)
      implements OfKey {
    @Override
    public AlertKind kind() {
      return AlertKind.JUMBO_FORECAST;
    }
  }

  /**
   * A plan that has started, and is getting no further.
   *
   * @param plan its id
   * @param lastError empty without one, or where the server logged no reason
   */
  record Stalled(
      String namespace,
      String plan,
      Metric metric,
      int stepsDone,
      int steps,
      int failures,
      String lastError)
      implements OfCollection {
    @Override
    public AlertKind kind() {
      return AlertKind.PLAN_STALLED;
    }
  }

  /**
   * All shards together are near a limit, which no move can cure.
   *
   * @param first null unless a shard's own forecast has been folded into this
   */
  record Filling(Headroom headroom, @Nullable FirstShard first) implements Symptom {
    static final String SUBJECT = "cluster";

    @Override
    public AlertKind kind() {
      return AlertKind.CLUSTER_CAPACITY;
    }

    @Override
    public String subject() {
      return SUBJECT;
    }

    @Override
    public Metric metric() {
      return requireNonNullElse(headroom.resource().metric(), Metric.WRITES);
    }

    @Override
    public String measured() {
      return Labels.of(headroom.resource());
    }

    @Override
    public @Nullable Expectation expectation() {
      return headroom.full();
    }
  }

  /** The one that reaches its own capacity first, as the load is spread now. */
  record FirstShard(String shard, Expectation expectation) {}

  /**
   * @param limit in connections, or in operations per second
   * @param peers what the other routers have on average; null beside its own limit of connections
   */
  record BusyRouter(RouterLoad router, boolean inOperations, double limit, @Nullable Double peers)
      implements Symptom {
    @Override
    public AlertKind kind() {
      return AlertKind.ROUTER_OVERLOAD;
    }

    @Override
    public String subject() {
      return router.host();
    }

    @Override
    public String measured() {
      return inOperations ? "operations" : "connections";
    }

    public double load() {
      return inOperations
          ? requireNonNullElse(router.operations(), 0.0)
          : (double) router.connections();
    }
  }
}
