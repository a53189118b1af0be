package io.shardwatch.connectors;

import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a cluster's changes that one connector carries to one topic.
 *
 * @param database null for a stream on the whole cluster
 * @param only empty for all that are not excepted
 * @param except what other feeds carry
 */
public record Feed(
    String topic, @Nullable String database, List<NamespaceGlob> only, List<NamespaceGlob> except) {

  /**
   * Each write is in exactly one of the feeds.
   *
   * @param databases those that need a stream each; empty where streams cover the cluster
   * @param splits each gets a feed, and one more takes the rest. Where two overlap, a collection
   *     that is named in full goes before a pattern, and otherwise the first wins
   */
  public static List<Feed> plan(Topics topics, List<String> databases, List<NamespaceGlob> splits) {
    List<NamespaceGlob> ordered =
        splits.stream()
            .distinct()
            .sorted(Comparator.comparing(split -> split.toString().contains("*")))
            .toList();
    if (databases.isEmpty()) {
      return divide(topics, new Feed(topics.changes(), null, List.of(), List.of()), ordered);
    }
    return databases.stream()
        .flatMap(
            database ->
                divide(
                    topics,
                    new Feed(topics.changesOf(database), database, List.of(), List.of()),
                    partsOf(database, ordered))
                    .stream())
        .toList();
  }

  private static List<NamespaceGlob> partsOf(String database, List<NamespaceGlob> splits) {
    return splits.stream()
        .filter(split -> database.matches(NamespaceGlob.regex(split.database())))
        .filter(split -> !split.collection().equals("*"))
        .map(split -> new NamespaceGlob(database, split.collection()))
        .distinct()
        .toList();
  }

  private static List<Feed> divide(Topics topics, Feed whole, List<NamespaceGlob> splits) {
    List<Feed> feeds =
        new ArrayList<>(List.of(new Feed(whole.topic, whole.database, List.of(), splits)));
    for (int i = 0; i < splits.size(); i++) {
      NamespaceGlob split = splits.get(i);
      String name = split.collection().equals("*") ? split.database() : split.toString();
      feeds.add(
          new Feed(topics.changesOf(name), whole.database, List.of(split), splits.subList(0, i)));
    }
    return feeds;
  }
}
