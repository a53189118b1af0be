package io.shardwatch.model.facts.window;

import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.trend.Direction;

/**
 * A collection's shard key, as it was last profiled.
 *
 * @param judged false while it has too few writes for the key rules
 */
public record KeyStatus(
    String namespace, KeyProfile profile, boolean judged, Direction direction) {}
