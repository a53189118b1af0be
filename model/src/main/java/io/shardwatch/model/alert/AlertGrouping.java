package io.shardwatch.model.alert;

import io.shardwatch.model.Limits;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;

/** Which alerts have one cause. */
final class AlertGrouping {
  private AlertGrouping() {}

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
