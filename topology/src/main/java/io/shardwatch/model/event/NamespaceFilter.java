package io.shardwatch.model.event;

import java.util.List;
import java.util.regex.Pattern;

/** Which collections are watched. With no includes, all are that no exclude names. */
public record NamespaceFilter(List<NamespaceGlob> include, List<NamespaceGlob> exclude) {
  public static final NamespaceFilter ALL = new NamespaceFilter(List.of(), List.of());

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
}
