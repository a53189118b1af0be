package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.event.NamespaceGlob;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.polls.CounterReading;
import io.shardwatch.model.routing.ConfigFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** The collections in scope, sharded or not. A listing that fails leaves the last one standing. */
final class Inventory {
  /** Each database is listed less often as the cluster grows, to about this many names a second. */
  private static final int NAMES_PER_SECOND = 100;

  private final Reads reads;
  private final Scope scope;
  private final Rota rota = new Rota();
  private final Map<String, Map<String, UUID>> listings = new HashMap<>();
  private Reads.@Nullable Overview overview;
  private Set<String> databases = Set.of();
  private Map<String, Watched> collections = Map.of();
  private long dueAt = Long.MIN_VALUE;

  Inventory(Reads reads, Scope scope) {
    this.reads = reads;
    this.scope = scope;
  }

  /** By namespace. Reads the lists again where they are due. */
  Map<String, Watched> refresh(long now) {
    if (now < dueAt) {
      return collections;
    }
    dueAt = now + Rota.SOON_SECONDS;
    Reads.Overview latest = Reading.of(reads::overview).value();
    if (latest != null) {
      overview = latest;
      databases = latest.databases().stream().filter(this::mayHold).collect(Collectors.toSet());
      listings.keySet().retainAll(databases);
      listDatabases(now);
      collections = combine(latest);
    }
    return collections;
  }

  /** Lists every database at once, for a single look. Throws if the cluster cannot be read. */
  Map<String, Watched> listAll() {
    Reads.Overview latest = reads.overview();
    overview = latest;
    for (String database : latest.databases().stream().filter(this::mayHold).toList()) {
      listings.put(
          database,
          requireNonNullElse(Reading.of(() -> reads.collectionsIn(database)).value(), Map.of()));
    }
    return combine(latest);
  }

  /** The buckets of the time-series collections in scope, as of the last refresh. */
  List<String> buckets() {
    return listings.values().stream()
        .flatMap(listing -> listing.keySet().stream())
        .filter(
            name -> CounterReading.isBuckets(name) && scope.accepts(CounterReading.nameOf(name)))
        .toList();
  }

  /** False for a plain replica set. */
  boolean isSharded() {
    return overview != null && overview.sharded();
  }

  /** Whether a collection is known to be dropped or out of scope, and not just unlisted so far. */
  boolean isGone(String namespace) {
    String database = namespace.substring(0, namespace.indexOf('.'));
    return !collections.containsKey(namespace)
        && (!scope.accepts(namespace)
            || listings.containsKey(database)
            || (overview != null && !databases.contains(database)));
  }

  private boolean mayHold(String database) {
    Predicate<NamespaceGlob> names = glob -> database.matches(NamespaceGlob.regex(glob.database()));
    return Scope.ALL.accepts(database + ".any")
        && (scope.include().isEmpty() || scope.include().stream().anyMatch(names))
        && scope.exclude().stream().noneMatch(names.and(glob -> glob.collection().equals("*")));
  }

  private void listDatabases(long now) {
    rota.update(databases.stream().collect(Collectors.toMap(name -> name, name -> name)), now);
    int names = listings.values().stream().mapToInt(Map::size).sum();
    for (Optional<Rota.Turn> turn = rota.next(now); turn.isPresent(); turn = rota.next(now)) {
      String database = turn.get().name();
      Reading<Map<String, UUID>> listing = Reading.of(() -> reads.collectionsIn(database));
      rota.done(turn.get(), now, Math.max(Rota.SOON_SECONDS, names / NAMES_PER_SECOND));
      if (listing.failed()) {
        // With a shard down, each further listing could take its whole time limit too.
        return;
      }
      listings.put(database, requireNonNullElse(listing.value(), Map.of()));
    }
  }

  /** The config servers name the sharded collections even to a user who may not list them. */
  private Map<String, Watched> combine(Reads.Overview latest) {
    Map<String, Watched> all = new HashMap<>();
    listings
        .values()
        .forEach(listing -> listing.forEach((name, uuid) -> add(all, name, uuid, null)));
    for (BsonDocument collection : latest.collections()) {
      String namespace = ConfigFields.id(collection);
      if (scope.accepts(namespace)) {
        add(
            all,
            namespace,
            ConfigFields.uuid(collection),
            Flags.isSet(collection, "unsplittable")
                ? null
                : KeyPattern.of(collection.getDocument("key")));
      }
    }
    return all;
  }

  private void add(
      Map<String, Watched> all, String namespace, UUID uuid, @Nullable KeyPattern key) {
    if (scope.accepts(namespace)) {
      all.put(namespace, new Watched(namespace, uuid, key, scope.candidateFieldsOf(namespace)));
    }
  }
}
