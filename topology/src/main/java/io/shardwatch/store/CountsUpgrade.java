package io.shardwatch.store;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.Map;

/** The earlier forms of counts, in any record and however deep. */
final class CountsUpgrade {
  private CountsUpgrade() {}

  /** Counts once had only the bytes of inserts, so those of their other writes are unknown. */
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

  /** Counts once had a row of named fields for each shard. */
  static ObjectNode inColumns(ObjectNode record) {
    record.findParents("unrouted").stream()
        .filter(counts -> counts.path("byShard").isObject())
        .forEach(
            counts ->
                ((ObjectNode) counts)
                    .setAll(
                        columnsOf(
                            ((ObjectNode) counts).remove("byShard"),
                            counts.path("unrouted").asLong())));
    return record;
  }

  static ObjectNode columnsOf(JsonNode byShard, long unrouted) {
    return StoredFormats.MAPPER.valueToTree(
        new ShardCounts(
            StoredFormats.MAPPER.convertValue(
                byShard, new TypeReference<Map<String, WriteCounts>>() {}),
            unrouted));
  }
}
