package io.shardwatch.model.rules;

import io.shardwatch.model.Labels;

/**
 * Which alert of a cluster.
 *
 * @param subject the shard or the collection that its rule judges
 */
public record AlertKey(AlertKind kind, String subject) {
  public static AlertKey hotShard(String shard) {
    return new AlertKey(AlertKind.HOT_SHARD, shard);
  }

  /** As it stands in an alert's id, after the cluster's name. */
  @Override
  public String toString() {
    return Labels.of(kind) + '/' + subject;
  }
}
