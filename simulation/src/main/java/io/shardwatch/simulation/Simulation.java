package io.shardwatch.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Router;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** Plays a scenario as change events. The same seed gives the same events. */
public final class Simulation {
  private static final int MAX_TRIES_FOR_A_SHARD = 10_000;
  private static final int KEYS_TO_PLACE_A_FLOW = 300;
  private static final int SPARE_KEYS_PER_SHARD = 64;

  /** One flow, or its part on one shard. */
  private record Source(
      Scenario.Collection collection,
      Scenario.Flow flow,
      @Nullable String shard,
      Intensity intensity,
      KeySource keys,
      Map<String, Deque<BsonDocument>> spareKeys) {}

  /** What a collection's events show of its layout. */
  private record Naming(UUID uuid, Set<String> keyFields) {
    Naming(UUID uuid, KeyPattern key) {
      this(uuid, Set.copyOf(key.withId().fields()));
    }
  }

  private final long start;
  private final long seed;
  private final SplittableRandom random;
  private final List<BsonDocument> snapshots;
  private final Catalog catalog;
  private final Router router;
  private final SimulatedPolls polls;
  private final List<Source> sources = new ArrayList<>();
  private final Map<String, Naming> namings = new HashMap<>();

  /**
   * @param start the epoch second at which the scenario begins
   */
  public Simulation(Scenario scenario, long start, long seed) {
    this.start = start;
    this.seed = seed;
    random = new SplittableRandom(seed);
    snapshots = SimulatedCluster.snapshots(scenario, start, random.split());
    catalog = Catalog.of(snapshots.stream().map(Snapshot::parse).toList());
    router = new Router(catalog);
    polls = new SimulatedPolls(scenario, start, seed);
    for (Scenario.Collection collection : scenario.collections()) {
      namings.put(
          collection.name(),
          new Naming(
              SimulatedCluster.uuidOf(collection),
              requireNonNullElse(collection.pattern(), KeyPattern.ID)));
      collection.writes().forEach(flow -> addSources(scenario, collection, flow));
    }
  }

  /** The documents of a routing file for the whole scenario. */
  public List<BsonDocument> snapshots() {
    return snapshots;
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Shapes and places the writes from now on by a new key or owner. */
  void follow(CatalogEntry change) {
    catalog.apply(change);
    if (change instanceof CatalogEntry.Layout layout) {
      namings.put(layout.namespace(), new Naming(layout.uuid(), layout.pattern()));
    }
  }

  /** The poll that is taken as a slice begins; empty without reads. Ask for the slices in order. */
  public Optional<LoadPoll> pollAt(long slice) {
    return polls.at(slice);
  }

  /** The writes of one second, in stream order. Ask for the seconds in order. */
  public List<FeedRecord.Write> writesAt(long second) {
    List<Source> turns = new ArrayList<>();
    sources.forEach(
        source ->
            turns.addAll(Collections.nCopies(source.intensity.next(second - start, 1), source)));
    Collections.shuffle(turns, new Random(random.nextLong()));
    List<FeedRecord.Write> writes = new ArrayList<>(turns.size());
    for (int i = 0; i < turns.size(); i++) {
      writes.add(
          writeOf(
              turns.get(i),
              ClusterTime.of(second, i + 1L),
              second * 1000 + 1000L * i / turns.size()));
    }
    return writes;
  }

  /**
   * One slice's exact counts without any events or sketches, which is far faster. A flow that is
   * not tied to shards is placed by sampled keys.
   */
  public List<Summary.Writes> countsAt(long slice) {
    Map<String, Map<String, WriteCounts>> byCollection = new TreeMap<>();
    for (Source source : sources) {
      int count = source.intensity.next(slice - start, Slices.SECONDS);
      int parts = source.shard == null ? Math.min(count, KEYS_TO_PLACE_A_FLOW) : 1;
      for (int part = 0; part < parts; part++) {
        String shard =
            source.shard == null
                ? router.route(writeOf(source, ClusterTime.of(slice, part), slice * 1000)).shard()
                : source.shard;
        long writes = ((long) count + part) / parts;
        byCollection
            .computeIfAbsent(source.collection.name(), name -> new HashMap<>())
            .merge(
                shard,
                WriteCounts.of(source.flow.operation(), writes, writes * source.flow.bytes()),
                WriteCounts::plus);
      }
    }
    return byCollection.entrySet().stream()
        .map(
            counts ->
                new Summary.Writes(
                    slice,
                    counts.getKey(),
                    new ShardCounts(counts.getValue(), 0),
                    ClusterTime.of(slice, 0),
                    null))
        .toList();
  }

  private FeedRecord.Write writeOf(Source source, ClusterTime time, long millis) {
    if (source.shard == null) {
      return write(source, time, source.keys.next(millis));
    }
    // Keys that fall on another shard are kept for that shard's turn.
    Deque<BsonDocument> wanted =
        source.spareKeys.computeIfAbsent(source.shard, shard -> new ArrayDeque<>());
    for (int tries = 0; wanted.isEmpty(); tries++) {
      if (tries == MAX_TRIES_FOR_A_SHARD) {
        throw new BadInputException(
            "no key of a flow in " + source.collection.name() + " falls on " + source.shard);
      }
      BsonDocument key = source.keys.next(millis);
      Deque<BsonDocument> spare =
          source.spareKeys.computeIfAbsent(
              router.route(write(source, time, key)).shard(), shard -> new ArrayDeque<>());
      if (spare.size() < SPARE_KEYS_PER_SHARD) {
        spare.add(key);
      }
    }
    return write(source, time, wanted.remove());
  }

  private FeedRecord.Write write(Source source, ClusterTime time, BsonDocument key) {
    Naming naming = requireNonNull(namings.get(source.collection.name()));
    Operation operation = source.flow.operation();
    boolean insert = operation == Operation.INSERT;
    BsonDocument documentKey = key;
    if (!naming.keyFields.containsAll(key.keySet())) {
      documentKey = key.clone();
      documentKey.keySet().retainAll(naming.keyFields);
    }
    return new FeedRecord.Write(
        operation,
        time,
        source.collection.name(),
        naming.uuid,
        documentKey,
        ResumeTokens.at(time),
        operation == Operation.DELETE ? 0 : source.flow.bytes(),
        insert && documentKey.size() < key.size() ? key : null,
        List.of());
  }

  private void addSources(Scenario scenario, Scenario.Collection collection, Scenario.Flow flow) {
    var keys = new KeySource(flow, random.split());
    Map<String, Deque<BsonDocument>> spareKeys = new HashMap<>();
    long sharedSeed = Fingerprints.combine(seed, sources.size());
    double scale = flow.perShard() ? scenario.shards() : 1;
    if (flow.onShards().isEmpty()) {
      sources.add(
          new Source(
              collection,
              flow,
              null,
              new Intensity(flow, scale, sharedSeed, random.split()),
              keys,
              spareKeys));
    }
    IntStream.range(0, scenario.shards())
        .filter(shard -> flow.onShards().contains(shard) || flow.onShards().contains(-1))
        .forEach(
            shard ->
                sources.add(
                    new Source(
                        collection,
                        flow,
                        Scenario.shardName(shard),
                        new Intensity(flow, scale, sharedSeed, random.split()),
                        keys,
                        spareKeys)));
  }
}
