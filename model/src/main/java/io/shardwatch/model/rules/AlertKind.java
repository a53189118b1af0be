package io.shardwatch.model.rules;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Labels;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The public alert kinds. */
public enum AlertKind {
  HOT_SHARD,
  HOT_SHARD_FORECAST,
  HOT_KEY,
  MONOTONIC_KEY,
  LOW_CARDINALITY,
  JUMBO_FORECAST,
  PLAN_STALLED,
  CLUSTER_CAPACITY,
  ROUTER_OVERLOAD;

  public boolean isOfShard() {
    return this == HOT_SHARD || this == HOT_SHARD_FORECAST;
  }

  public boolean isOfKey() {
    return compareTo(HOT_KEY) >= 0 && compareTo(JUMBO_FORECAST) <= 0;
  }

  /** Whether it is about neither a shard nor a collection. */
  public boolean isOfTheCluster() {
    return this == CLUSTER_CAPACITY || this == ROUTER_OVERLOAD;
  }

  /** From its public name. */
  public static AlertKind parse(String label) {
    return Stream.of(values())
        .filter(kind -> Labels.of(kind).equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "'"
                        + label
                        + "' is not an alert; the kinds are "
                        + Stream.of(values()).map(Labels::of).collect(Collectors.joining(", "))));
  }
}
