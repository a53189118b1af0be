package io.shardwatch.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Counts once had only the bytes of inserts, so those of their other writes are unknown. */
final class CountsUpgrade {
  private CountsUpgrade() {}

  /** For any record with counts in it, however deep. */
  static ObjectNode withAllBytes(ObjectNode record) {
    upgradeWithin(record);
    return record;
  }

  private static void upgradeWithin(JsonNode node) {
    // As a number, since a shard could have that name too.
    if (node instanceof ObjectNode counts && counts.path("replaces").isNumber()) {
      long inserts =
          counts.path("insertedBytes").asLong() == 0 ? counts.path("inserts").asLong() : 0;
      counts
          .put("changedBytes", 0L)
          .put(
              "unsized",
              inserts + counts.path("updates").asLong() + counts.path("replaces").asLong());
    } else {
      node.forEach(CountsUpgrade::upgradeWithin);
    }
  }
}
