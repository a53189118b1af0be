package io.shardwatch.model.rules;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import java.time.Instant;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Settings for the collections that a glob matches.
 *
 * @param muted alerts about them, and shard alerts that name them, which are not raised. Those
 *     about the whole cluster go by the glob for all collections
 * @param mutedUntil in event time
 */
public record CollectionOverride(
    NamespaceGlob collections,
    UnaryOperator<KeyLimits> limits,
    Set<AlertKind> muted,
    Instant mutedUntil) {

  boolean mutes(AlertKind kind, String namespace, long now) {
    return muted.contains(kind)
        && now < mutedUntil.getEpochSecond()
        && (kind.isOfTheCluster()
            ? collections.equals(NamespaceGlob.parse("*"))
            : collections.matches(namespace));
  }
}
