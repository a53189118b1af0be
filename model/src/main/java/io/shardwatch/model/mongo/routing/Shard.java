package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import java.util.List;

/**
 * @param addedAt when the shard joined, or {@link ClusterTime#BEGINNING} where unknown
 */
public record Shard(String id, List<String> zones, boolean draining, ClusterTime addedAt) {}
