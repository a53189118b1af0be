package io.shardwatch.benchmarks.referee;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.List;
import org.bson.BsonDocument;

/** A collection's shard key, and where its ranges are. */
record Layout(KeyPattern key, Placement placement) {
  String shardOf(BsonDocument fields) {
    return placement.shardAt(key.position(key.valueIn(fields)));
  }

  /** After the steps of a plan's public JSON. */
  Layout after(JsonNode plan) {
    KeyPattern newKey = key;
    Placement moved = placement;
    for (JsonNode step : plan.path("steps")) {
      String kind = step.path("kind").asText();
      if (kind.equals("refine") || kind.equals("reshard")) {
        newKey = KeyPattern.parse(step.path("key").toString());
      }
      for (JsonNode range : kind.equals("move_range") ? List.of(step) : step.path("ranges")) {
        moved =
            moved.with(
                new PlacedRange(
                    KeyRange.of(BsonDocument.parse(range.toString())),
                    range.path("toShard").asText()));
      }
    }
    return new Layout(newKey, moved);
  }
}
