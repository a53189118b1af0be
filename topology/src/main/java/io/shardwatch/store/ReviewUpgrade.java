package io.shardwatch.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.RelaxedJson;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bson.BsonDocument;

/** Version 1 stored a saved review as the model held it. Version 2 stores its public JSON. */
final class ReviewUpgrade {
  private static final String OLD_COMMANDS =
      "An earlier release saved these commands. They check nothing first, and may turn the balancer"
          + " off, so paste those of the current review instead.";

  private ReviewUpgrade() {}

  static ObjectNode toVersion2(ObjectNode saved) {
    JsonNode old = saved.remove("review");
    JsonNode decision = old.path("decision");
    ObjectNode review = saved.objectNode().put("formatVersion", 1);
    review.setAll(
        ((ObjectNode) old).deepCopy().retain("namespace", "basis", "shards", "chunkSizeBytes"));
    review
        .put("verdict", label(decision, "action"))
        .put("summary", decision.path("headline").asText());
    review.set("reasons", decision.path("reasons"));
    review.set(
        "recommended",
        decision.hasNonNull("key")
            ? RelaxedJson.of(pattern(decision.path("key")).definition())
            : null);
    review
        .putArray("keys")
        .addAll(old.path("keys").valueStream().map(key -> key(key, old.path("queries"))).toList());
    String commands =
        old.at("/migration/commands")
            .valueStream()
            .map(JsonNode::asText)
            .collect(Collectors.joining("\n"));
    ArrayNode notes =
        review
            .putObject("migration")
            .put("commands", commands)
            .putArray("notes")
            .addAll((ArrayNode) old.at("/migration/notes"));
    if (!commands.isEmpty()) {
      notes.add(OLD_COMMANDS);
    }
    return saved.put("json", review.toString());
  }

  private static ObjectNode key(JsonNode old, JsonNode queries) {
    KeyPattern pattern = pattern(old.path("pattern"));
    Function<JsonNode, JsonNode> labelled =
        value ->
            RelaxedJson.of(pattern.label(StoredFormats.MAPPER.convertValue(value, KeyValue.class)));
    ObjectNode key =
        ((ObjectNode) old)
            .deepCopy()
            .retain("coverage", "distinctValues", "estimated", "largestValueBytes", "checks");
    key.setAll(
        ((ObjectNode) old.path("prediction"))
            .deepCopy()
            .retain("writeShares", "byteShares", "owners"));
    key.put("origin", label(old, "origin"))
        .put("direction", label(old, "direction"))
        .set("key", RelaxedJson.of(pattern.definition()));
    old.path("findings")
        .valueStream()
        .map(kind -> kind.asText().toLowerCase(Locale.ROOT))
        .forEach(key.putArray("findings")::add);
    key.path("checks").forEach(check -> ((ObjectNode) check).put("result", label(check, "result")));
    old.at("/prediction/splitPoints")
        .valueStream()
        .map(labelled)
        .forEach(key.putArray("splitPoints")::add);
    ArrayNode top = key.putArray("topValues");
    old.path("topValues")
        .forEach(
            value ->
                top.add(
                    ((ObjectNode) value)
                        .<ObjectNode>set("value", labelled.apply(value.path("key")))
                        .without("key")));
    ArrayNode reaches = key.putArray("queries");
    for (int i = 0; i < queries.size(); i++) {
      reaches
          .addObject()
          .put("count", queries.path(i).path("count").asDouble())
          .put("targeting", label(old.path("queries").path(i), "spread"))
          .set(
              "filter",
              RelaxedJson.of(BsonDocument.parse(queries.path(i).path("filter").asText())));
    }
    return key;
  }

  private static KeyPattern pattern(JsonNode stored) {
    return StoredFormats.MAPPER.convertValue(stored, KeyPattern.class);
  }

  private static String label(JsonNode parent, String field) {
    return parent.path(field).asText().toLowerCase(Locale.ROOT);
  }
}
