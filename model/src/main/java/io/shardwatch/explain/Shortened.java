package io.shardwatch.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.function.Consumer;

/**
 * Brings public JSON under a size. A script or a plan's steps are whole or absent, since a bound
 * that is cut short would move the wrong range. The result says {@code "shortened": true}.
 */
public final class Shortened {
  /** Twice this fits a Kafka record, which holds an alert with and without its key values. */
  public static final int ALERT_BYTES = 450_000;

  /** A collection keeps up to 60 reviews, and its page reads them all. */
  static final int REVIEW_BYTES = 4 << 20;

  private static final int MOST_ITEMS = 1024;
  private static final int CHARACTERS_PER_ITEM = 16;

  /** Keeps names, ids and addresses whole. */
  private static final int LEAST_CHARACTERS = 1024;

  private Shortened() {}

  public static ObjectNode alert(ObjectNode alert) {
    return within(
        alert,
        ALERT_BYTES,
        json -> {
          if (!json.path("commands").asText().isEmpty()) {
            String words = json.path("remedy").asText();
            String note = " The script is too long for this message; the incident's page has it.";
            AlertJson.putRemedy(json, words + note, List.of());
          }
        });
  }

  /** After the script and the steps, whole fields go, the least needed first. */
  static ObjectNode message(ObjectNode alert, int bytes) {
    ObjectNode json = withoutTheScript(alert, bytes, all -> all.put("commands", ""));
    for (String field :
        List.of(
            "plan", "keyValues", "clients", "pattern", "outcome", "tenant", "remedy", "summary")) {
      if (sizeOf(json) > bytes) {
        json.remove(field);
      }
    }
    return json;
  }

  public static ObjectNode review(JsonNode review) {
    return within(
        (ObjectNode) review,
        REVIEW_BYTES,
        json -> {
          json.withObjectProperty("migration").put("commands", "");
          json.withArrayProperty("reasons")
              .insert(
                  0,
                  "This review was too large to save whole. It has no script, and its longest lists"
                      + " and values are cut short.");
        });
  }

  private static ObjectNode withoutTheScript(
      ObjectNode whole, int bytes, Consumer<ObjectNode> dropScript) {
    if (sizeOf(whole) <= bytes) {
      return whole;
    }
    ObjectNode json = whole.deepCopy().put("shortened", true);
    dropScript.accept(json);
    if (json.get("plan") instanceof ObjectNode plan && sizeOf(json) > bytes) {
      plan.remove("steps");
    }
    return json;
  }

  private static ObjectNode within(ObjectNode whole, int bytes, Consumer<ObjectNode> dropScript) {
    ObjectNode json = withoutTheScript(whole, bytes, dropScript);
    for (int items = MOST_ITEMS; items > 0 && sizeOf(json) > bytes; items /= 2) {
      cut(json, items);
    }
    return json;
  }

  private static JsonNode cut(JsonNode node, int items) {
    if (node instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(cut(field.getValue(), items)));
    } else if (node instanceof ArrayNode array) {
      List<JsonNode> first =
          array.valueStream().limit(items).map(item -> cut(item, items)).toList();
      array.removeAll().addAll(first);
    } else if (node.isTextual()) {
      String text = node.textValue();
      int characters = Math.max(LEAST_CHARACTERS, CHARACTERS_PER_ITEM * items);
      if (text.codePointCount(0, text.length()) > characters) {
        return TextNode.valueOf(text.substring(0, text.offsetByCodePoints(0, characters)) + '…');
      }
    }
    return node;
  }

  private static int sizeOf(JsonNode json) {
    return json.toString().getBytes(UTF_8).length;
  }
}
