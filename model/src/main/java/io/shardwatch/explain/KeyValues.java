package io.shardwatch.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.RelaxedJson;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The only way for a key value to get into a text. It shows or hides them, as they are often
 * personal data, and lists those that it has shown.
 */
public final class KeyValues {
  public static final String HIDDEN = "<key value>";

  private final boolean visible;
  private final Set<String> shown = new LinkedHashSet<>();

  private KeyValues(boolean visible) {
    this.visible = visible;
  }

  public static KeyValues shown() {
    return new KeyValues(true);
  }

  public static KeyValues hidden() {
    return new KeyValues(false);
  }

  /** A value, or a prefix of one, in mongosh syntax. */
  String text(KeyPattern key, KeyValue value) {
    if (!visible) {
      return HIDDEN;
    }
    String text = key.describe(value);
    shown.add(text);
    return text;
  }

  /** A tenant in the same syntax, or a collection's name. */
  public String text(Source source) {
    KeyValue value = source.value();
    return value == null ? source.name() : text(new KeyPattern(List.of(source.name()), -1), value);
  }

  /** A tenant's value as relaxed Extended JSON. */
  JsonNode json(String field, KeyValue value) {
    var key = new KeyPattern(List.of(field), -1);
    text(key, value);
    return visible ? json(key, value).path(field) : TextNode.valueOf(HIDDEN);
  }

  /** The end of a range, with every field of the key, as MongoDB wants it. */
  String bound(KeyPattern key, KeyValue bound) {
    return text(key, key.padded(bound));
  }

  /** The same as relaxed Extended JSON. */
  JsonNode json(KeyPattern key, KeyValue bound) {
    return visible ? RelaxedJson.of(key.label(key.padded(bound))) : TextNode.valueOf(HIDDEN);
  }

  List<String> listed() {
    return List.copyOf(shown);
  }
}
