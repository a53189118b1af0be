package io.shardwatch.model.rules;

import io.shardwatch.model.mongo.key.KeyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who is behind a shard's load.
 *
 * @param tenant null unless one explains half of the excess, or is the one that is rising
 * @param clients those with the most operations in progress, busiest first
 */
public record Origin(@Nullable Tenant tenant, List<Client> clients) {
  /**
   * @param share of the shard's writes, over all of the tenant's collections
   */
  public record Tenant(String field, KeyValue value, double share) {}

  /**
   * @param share of the operations that were seen in progress on the shard
   */
  public record Client(String application, String operation, double share) {}
}
