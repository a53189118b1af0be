package io.shardwatch.model.mongo.polls;

import java.util.Set;

/**
 * How often one application was seen in the middle of one kind of operation.
 *
 * @param application its {@code appName}; empty where it gave none
 * @param operation such as {@code insert} or {@code aggregate}, and nothing of its content
 */
public record InProgress(
    String shard, String namespace, String application, String operation, long seen) {
  private static final Set<String> WRITES =
      Set.of("insert", "update", "delete", "findAndModify", "findandmodify", "bulkWrite");

  public boolean writes() {
    return WRITES.contains(operation);
  }
}
