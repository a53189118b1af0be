package io.shardwatch.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.Comparator;
import java.util.Map;
import java.util.function.BinaryOperator;

/** In version 1, a cell of the fold could hold a replay mark that was stored nowhere else. */
public final class CellUpgrade {
  private CellUpgrade() {}

  /**
   * Moves such marks to the shelf of the others. Call it before a fold resumes.
   *
   * @param cells the bytes of each stored cell, by its key
   */
  public static void moveMarks(Map<String, byte[]> cells, Shelf<String> marks) {
    cells.forEach(
        (key, bytes) -> {
          if (bytes[0] == StoredFormats.FIRST.version()) {
            JsonNode cell = StoredFormats.FIRST.read(bytes, JsonNode.class);
            String token = cell.path("token").asText();
            String partition = key.substring(0, key.indexOf('\0') + 1);
            if (!token.isEmpty()) {
              marks.merge(
                  partition + cell.path("namespace").asText(),
                  token,
                  BinaryOperator.maxBy(Comparator.naturalOrder()));
            }
          }
        });
  }

  static ObjectNode toVersion2(ObjectNode cell) {
    return cell.without("token");
  }

  /** Version 3 had a cell for each shard, and one for the unrouted writes. */
  static ObjectNode toVersion4(ObjectNode cell) {
    String shard = cell.remove("shard").asText();
    ObjectNode routed = cell.putObject("routed");
    if (!shard.equals(Route.NOWHERE)) {
      routed.set(shard, cell.get("counts"));
    }
    return cell;
  }

  /** Version 4 had the counts of all its writes, and beside them those of each shard. */
  static ObjectNode toVersion5(ObjectNode cell) {
    long unrouted =
        totalOf(cell.get("counts"))
            - cell.get("routed").valueStream().mapToLong(CellUpgrade::totalOf).sum();
    return cell.set("counts", CountsUpgrade.columnsOf(cell.remove("routed"), unrouted));
  }

  private static long totalOf(JsonNode counts) {
    return StoredFormats.MAPPER.convertValue(counts, WriteCounts.class).total();
  }
}
