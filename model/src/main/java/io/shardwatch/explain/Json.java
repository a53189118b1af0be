package io.shardwatch.explain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.RelaxedJson;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** What all the public JSON has in common. */
public final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ObjectNode parse(String json) {
    try {
      return MAPPER.readValue(json, ObjectNode.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ObjectNode topValue(KeyPattern pattern, KeyProfile.TopValue value) {
    return object()
        .<ObjectNode>set("value", RelaxedJson.of(pattern.label(value.key())))
        .put("share", rounded(value.share()))
        .put("margin", rounded(value.margin()));
  }

  public static double rounded(double value) {
    return Math.round(value * 1e6) / 1e6;
  }

  static ObjectNode numbers(Map<String, Double> byName) {
    ObjectNode json = object();
    new TreeMap<>(byName).forEach((name, value) -> json.put(name, Math.round(value * 1e4) / 1e4));
    return json;
  }

  static ArrayNode texts(List<String> texts) {
    return MAPPER.valueToTree(texts);
  }

  /** Makes each element when it is read, for an array too long to hold. It cannot be changed. */
  static ArrayNode lazyArray(int size, IntFunction<JsonNode> element) {
    return new ArrayNode(
        JsonNodeFactory.instance,
        new AbstractList<>() {
          @Override
          public JsonNode get(int index) {
            return element.apply(Objects.checkIndex(index, size));
          }

          @Override
          public int size() {
            return size;
          }
        });
  }
}
