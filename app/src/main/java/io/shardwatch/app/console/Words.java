package io.shardwatch.app.console;

import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;

/** The console's names for things. Each fits the past as well as the present. */
final class Words {

  private Words() {}

  static String capitalised(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  static String of(Metric metric) {
    return switch (metric) {
      case WRITES -> "writes";
      case WRITE_BYTES -> "written bytes";
      case READS -> "reads";
      case BUSY_TIME -> "busy time";
    };
  }

  static String of(AlertKind kind) {
    return switch (kind) {
      case HOT_SHARD -> "Hot shard";
      case HOT_SHARD_FORECAST -> "Heating up";
      case HOT_KEY -> "Hot key";
      case MONOTONIC_KEY -> "Monotonic key";
      case LOW_CARDINALITY -> "Too few key values";
      case JUMBO_FORECAST -> "Oversized key value";
      case PLAN_STALLED -> "Stalled plan";
      case CLUSTER_CAPACITY -> "The cluster is filling";
      case ROUTER_OVERLOAD -> "Overloaded router";
    };
  }

  static String titleOf(Finding finding) {
    return titleOf(finding.kind(), finding.subject(), finding.metric());
  }

  static String titleOf(AlertKind kind, String subject, Metric metric) {
    if (kind == AlertKind.CLUSTER_CAPACITY) {
      return of(kind);
    }
    return kind.isOfShard()
        ? "%s: %s (%s)".formatted(of(kind), subject, of(metric))
        : of(kind) + ": " + subject;
  }

  static String of(Outcome.Reason reason, AlertKind kind) {
    return switch (reason) {
      case FIXED -> "The load is still there, and a change of key or placement has spread it.";
      case LOAD_FELL -> ofAFall(kind) + ", so it may come back.";
      case KEY_CHANGED ->
          "It ended because the shard key changed. The load has not been seen to spread.";
      case MUTED -> "It was muted, which says nothing of the load.";
      case GONE -> "Its collection, shard, router or limit is gone.";
      case PEERS_ROSE -> "It ended mostly because its peers now take more load.";
      case ROOM_ADDED -> "It has more room than it had.";
      case RESUMED -> "The plan went on.";
      case ABANDONED -> "The plan was given up, undone or replaced.";
      case ARRIVED -> "The forecast came true, and the shard got hot.";
    };
  }

  /** A forecast or a share can end under as much load as before. */
  private static String ofAFall(AlertKind kind) {
    return switch (kind) {
      case HOT_SHARD, ROUTER_OVERLOAD, PLAN_STALLED -> "The load fell by itself";
      case HOT_SHARD_FORECAST, JUMBO_FORECAST, CLUSTER_CAPACITY ->
          "The growth slowed or ended by itself";
      case HOT_KEY, MONOTONIC_KEY, LOW_CARDINALITY ->
          "The writes behind it fell by themselves, or others outgrew them";
    };
  }
}
