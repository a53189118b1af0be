package io.shardwatch.store;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.summary.sketch.KeySketch;

/** A sketch was once stored like any other record, with each of its parts by name. */
final class SketchUpgrade {
  private static final ObjectMapper BY_NAME = new ObjectMapper();

  private SketchUpgrade() {}

  static ObjectNode packed(ObjectNode sketch) {
    return StoredFormats.MAPPER.valueToTree(BY_NAME.convertValue(sketch, KeySketch.class));
  }

  /** For a summary of any kind, with a sketch or without. */
  static ObjectNode packedWithin(ObjectNode summary) {
    return summary.get("sketch") instanceof ObjectNode sketch && sketch.has("levels")
        ? summary.set("sketch", packed(sketch))
        : summary;
  }
}
