package io.shardwatch.connectors.catalog;

import com.mongodb.client.MongoClient;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.Snapshot;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the collections in turn, one for each poll, so that the routing is never kept waiting. */
final class DetailsPoll {
  private static final long MIN_ROUND_SECONDS = 60;

  /** Details that nobody renews expire from the catalog. */
  private static final long RENEW_SECONDS = Duration.ofHours(12).toSeconds();

  private final MongoClient client;
  private final Scope scope;
  private final Map<String, CatalogEntry.Details> sent = new HashMap<>();
  private final Map<String, Long> readAt = new HashMap<>();

  DetailsPoll(MongoClient client, Scope scope) {
    this.client = client;
    this.scope = scope;
  }

  /** The next collection's details, if it is due and they have changed. */
  Optional<CatalogEntry> next(Snapshot snapshot) {
    Map<String, List<String>> keyFields = new TreeMap<>();
    scope.candidates().keySet().forEach(namespace -> keyFields.put(namespace, List.of()));
    snapshot.layouts().stream()
        .filter(layout -> scope.accepts(layout.namespace()))
        .forEach(layout -> keyFields.put(layout.namespace(), layout.pattern().fields()));
    readAt.keySet().retainAll(keyFields.keySet());
    sent.keySet().retainAll(keyFields.keySet());
    long now = snapshot.at().seconds();
    return keyFields.entrySet().stream()
        .min(Comparator.comparingLong(collection -> readAt.getOrDefault(collection.getKey(), 0L)))
        .filter(
            collection -> now - readAt.getOrDefault(collection.getKey(), 0L) >= MIN_ROUND_SECONDS)
        .flatMap(collection -> read(collection.getKey(), collection.getValue(), snapshot.at()));
  }

  private Optional<CatalogEntry> read(String namespace, List<String> keyFields, ClusterTime at) {
    readAt.put(namespace, at.seconds());
    Set<String> tracked =
        Stream.of(keyFields, scope.candidateFieldsOf(namespace), List.of("_id"))
            .flatMap(List::stream)
            .collect(Collectors.toSet());
    var latest =
        new CatalogEntry.Details(
            namespace, new DetailsReader(client, namespace, tracked).read(), at);
    CatalogEntry.Details before = sent.get(namespace);
    if (before != null
        && before.details().equals(latest.details())
        && at.seconds() - before.seenAt().seconds() < RENEW_SECONDS) {
      return Optional.empty();
    }
    sent.put(namespace, latest);
    return Optional.of(latest);
  }
}
