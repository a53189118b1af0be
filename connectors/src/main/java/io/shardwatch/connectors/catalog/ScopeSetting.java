package io.shardwatch.connectors.catalog;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** A {@link Scope} as the JSON of one connector setting. */
public final class ScopeSetting {
  private ScopeSetting() {}

  public static String write(Scope scope) {
    var candidates = new BsonDocument();
    new TreeMap<>(scope.candidates())
        .forEach(
            (namespace, keys) ->
                candidates.put(
                    namespace, new BsonArray(keys.stream().map(KeyPattern::definition).toList())));
    return new BsonDocument("include", names(scope.include()))
        .append("exclude", names(scope.exclude()))
        .append("keys", candidates)
        .toJson();
  }

  static Scope read(String json) {
    BsonDocument setting = BsonDocument.parse(json);
    Map<String, List<KeyPattern>> candidates = new TreeMap<>();
    setting
        .getDocument("keys", new BsonDocument())
        .forEach(
            (namespace, keys) ->
                candidates.put(
                    namespace,
                    keys.asArray().stream().map(key -> KeyPattern.of(key.asDocument())).toList()));
    return new Scope(globs(setting, "include"), globs(setting, "exclude"), candidates);
  }

  private static BsonArray names(List<NamespaceGlob> globs) {
    return new BsonArray(globs.stream().map(glob -> new BsonString(glob.toString())).toList());
  }

  private static List<NamespaceGlob> globs(BsonDocument setting, String field) {
    return setting.getArray(field, new BsonArray()).stream()
        .map(glob -> NamespaceGlob.parse(glob.asString().getValue()))
        .toList();
  }
}
