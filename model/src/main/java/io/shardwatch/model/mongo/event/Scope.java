package io.shardwatch.model.mongo.event;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Which collections are watched, and under which further keys. With no includes, all are that no
 * exclude names.
 *
 * @param candidates by collection
 */
public record Scope(
    List<NamespaceGlob> include,
    List<NamespaceGlob> exclude,
    Map<String, List<KeyPattern>> candidates) {
  public static final Scope ALL = new Scope(List.of(), List.of(), Map.of());

  private static final Pattern INTERNAL =
      Pattern.compile("(admin|config|local)\\.|[^.]*\\.system\\.");

  public boolean accepts(String namespace) {
    return !INTERNAL.matcher(namespace).lookingAt()
        && (include.isEmpty() || include.stream().anyMatch(glob -> glob.matches(namespace)))
        && exclude.stream().noneMatch(glob -> glob.matches(namespace));
  }

  /** Whether shard totals leave some writes out. */
  public boolean isPartial() {
    return !include.isEmpty() || !exclude.isEmpty();
  }

  /** The included databases; empty unless each is named in full. */
  public List<String> databases() {
    List<String> names = include.stream().map(NamespaceGlob::database).distinct().toList();
    return names.stream().anyMatch(name -> name.contains("*")) ? List.of() : names;
  }

  public List<KeyPattern> candidatesOf(String namespace) {
    return candidates.getOrDefault(namespace, List.of());
  }

  public List<String> candidateFieldsOf(String namespace) {
    return candidatesOf(namespace).stream()
        .flatMap(key -> key.fields().stream())
        .distinct()
        .toList();
  }

  public static String requireCollection(String namespace) {
    if (!namespace.matches("(?s)[^.*\\s/\\\\\"$]+\\..+")) {
      throw new BadInputException(
          "'" + namespace + "' is not one collection; write it like shop.orders");
    }
    return namespace;
  }
}
