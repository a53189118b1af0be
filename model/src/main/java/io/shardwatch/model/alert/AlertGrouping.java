package io.shardwatch.model.alert;

import io.shardwatch.model.Limits;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.Objects;

/** Which alerts have one cause. */
final class AlertGrouping {
  private AlertGrouping() {}

  /** A cluster that fills, and its shards as they reach their capacities. */
  static boolean isSameLimit(Finding one, Finding other) {
    return fillsWith(one.symptom(), other.symptom()) || fillsWith(other.symptom(), one.symptom());
  }

  private static boolean fillsWith(Symptom cluster, Symptom shard) {
    return cluster instanceof Symptom.Filling filling
        && shard instanceof Symptom.OfShard full
        && filling.headroom().resource().metric() == full.metric()
        && Objects.equals(full.reading().capacity(), full.reading().limit());
  }

  /** A forecast and the heat that it foretold, whatever each is blamed on. */
  static boolean isSameShard(Finding joining, Finding firing) {
    return joining.symptom() instanceof Symptom.OfShard
        && firing.symptom() instanceof Symptom.OfShard
        && joining.subject().equals(firing.subject())
        && (joining.kind() == AlertKind.HOT_SHARD
            || joining.namespace().equals(firing.namespace()));
  }

  static boolean isSameCollection(Finding joining, Finding firing) {
    String namespace = joining.namespace();
    if (namespace.isEmpty()
        || namespace.equals(Limits.OTHER_COLLECTIONS)
        || joining.metric() != firing.metric()
        || !namespace.equals(firing.namespace())) {
      return false;
    }
    boolean joinsAsKey = joining.symptom() instanceof Symptom.OfKey;
    if (joinsAsKey == firing.symptom() instanceof Symptom.OfKey) {
      return true;
    }
    Finding key = joinsAsKey ? joining : firing;
    Finding shard = joinsAsKey ? firing : joining;
    if (!(shard.cause() instanceof Cause.HotRange || shard.cause() instanceof Cause.HotTenant)) {
      return true;
    }
    // Heat is first put down to ranges, until the key's fault shows. Stored bytes heat nothing.
    return key.kind() != AlertKind.JUMBO_FORECAST
        && (joinsAsKey || shard.subject().equals(key.symptom().shard()));
  }
}
