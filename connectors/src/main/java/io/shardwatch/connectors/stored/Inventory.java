package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.polls.CounterReading;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * The collections in scope, sharded or not. A listing that fails leaves the last one standing. The
 * survey and the load poller share one, each from its own thread.
 */
final class Inventory {
  /** Each database is listed less often as the cluster grows, to about this many names a second. */
  private static final int NAMES_PER_SECOND = 50;

  private static final long IDLE_AFTER_SECONDS = 300;

  private final Reads reads;
  private final Scope scope;
  private final PollSchedule schedule = new PollSchedule(1);
  private final Map<String, List<Listed>> listings = new HashMap<>();
  private final Map<String, Long> lastLogged = new HashMap<>();
  private final Map<String, Long> busyUntil = new HashMap<>();
  private long polledUntil = Long.MIN_VALUE;
  private Reads.@Nullable Overview overview;
  private Set<String> databases = Set.of();
  private Map<String, Watched> collections = Map.of();
  private long dueAt = Long.MIN_VALUE;

  Inventory(Reads reads, Scope scope) {
    this.reads = reads;
    this.scope = scope;
  }

  /** By namespace. Reads the lists again where they are due. */
  synchronized Map<String, Watched> refresh(long now) {
    if (now < dueAt) {
      return collections;
    }
    dueAt = now + PollSchedule.SOON_SECONDS;
    Reads.Overview latest = Reading.of(reads::overview).value();
    if (latest != null) {
      overview = latest;
      databases = latest.databases().stream().filter(this::mayHold).collect(Collectors.toSet());
      listings.keySet().retainAll(databases);
      listDatabases(now);
      collections = combine(latest);
      lastLogged.putAll(latest.lastLogged());
      lastLogged.keySet().retainAll(collections.keySet());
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
          requireNonNullElse(Reading.of(() -> reads.collectionsIn(database)).value(), List.of()));
    }
    return combine(latest);
  }

  /** Up to one read a second may be the survey's own. */
  synchronized void learnFrom(LoadPoll poll, long now) {
    if (poll.millis() > 0 && poll.unknownShards().isEmpty()) {
      polledUntil = now + IDLE_AFTER_SECONDS;
    }
    busyUntil.values().removeIf(until -> until <= now);
    for (var collection : poll.work().entrySet()) {
      if (collection.getValue().values().stream()
          .anyMatch(work -> work.writes() > 0 || work.reads() > poll.millis() / 1000)) {
        busyUntil.put(collection.getKey(), now + IDLE_AFTER_SECONDS);
      }
    }
  }

  /** False unless recent polls show it. */
  synchronized boolean isIdle(String namespace, long now) {
    return now < polledUntil && !busyUntil.containsKey(namespace);
  }

  /** The namespaces of that kind in scope, as of the last refresh. */
  synchronized Set<String> ofKind(Listed.Kind kind) {
    return listed(kind).map(Listed::namespace).collect(Collectors.toSet());
  }

  /** When {@code config.changelog} last named the collection, as at a migration; 0 if unknown. */
  synchronized long lastLogged(String namespace) {
    return lastLogged.getOrDefault(namespace, 0L);
  }

  /** The time of the last refresh, by the server's clock. */
  synchronized ClusterTime readAt() {
    return overview == null ? ClusterTime.BEGINNING : overview.at();
  }

  /** False for a plain replica set. */
  synchronized boolean isSharded() {
    return overview != null && overview.sharded();
  }

  /** Whether a collection is known to be dropped or out of scope, and not just unlisted so far. */
  synchronized boolean isGone(String namespace) {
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
    schedule.update(databases.stream().collect(Collectors.toMap(name -> name, name -> name)), now);
    int names = listings.values().stream().mapToInt(List::size).sum();
    for (Optional<PollSchedule.Turn> turn = schedule.next(now);
        turn.isPresent();
        turn = schedule.next(now)) {
      String database = turn.get().name();
      Reading<List<Listed>> listing = Reading.of(() -> reads.collectionsIn(database));
      schedule.done(turn.get(), now, Math.max(PollSchedule.SOON_SECONDS, names / NAMES_PER_SECOND));
      if (listing.failed()) {
        // With a shard down, each further listing could take its whole time limit too.
        return;
      }
      listings.put(database, requireNonNullElse(listing.value(), List.of()));
    }
  }

  /** The config servers name the sharded collections even to a user who may not list them. */
  private Map<String, Watched> combine(Reads.Overview latest) {
    Map<String, Watched> all = new HashMap<>();
    listed(Listed.Kind.DOCUMENTS).forEach(one -> add(all, one.namespace(), one.uuid(), null));
    for (BsonDocument collection : latest.collections()) {
      String namespace = ConfigFields.id(collection);
      if (scope.accepts(namespace) && ConfigFields.hasEvents(collection)) {
        add(
            all,
            namespace,
            ConfigFields.uuid(collection),
            ConfigFields.flag(collection, "unsplittable")
                ? null
                : KeyPattern.of(collection.getDocument("key")));
      }
    }
    return all;
  }

  private Stream<Listed> listed(Listed.Kind kind) {
    return listings.values().stream()
        .flatMap(List::stream)
        .filter(one -> one.kind() == kind && scope.accepts(CounterReading.nameOf(one.namespace())));
  }

  private void add(
      Map<String, Watched> all, String namespace, UUID uuid, @Nullable KeyPattern key) {
    all.put(namespace, new Watched(namespace, uuid, key, scope.candidateFieldsOf(namespace)));
  }
}
