package io.shardwatch.simulation;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.query.QueryDigest;
import io.shardwatch.model.mongo.query.Statement;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bson.BsonDocument;

/** One collection of a story: what the catalog connector reads of it, and how a plan changes it. */
final class SimulatedCollection {
  private static final int MAX_FILTER_LENGTH = 2000;

  /** A key of some twenty bytes, with its overhead, in a document of 200. */
  private static final double INDEX_SHARE = 0.15;

  private final Scenario.Collection collection;
  private final Catalog routing;
  private final SplittableRandom random;
  private final StoredDocuments stored;
  private final List<CollectionDetails.Query> queries;
  private final Set<KeyPattern> indexes = new LinkedHashSet<>(List.of(KeyPattern.ID));

  /**
   * @param routing the simulated cluster's own, which is kept up to date by the caller
   */
  SimulatedCollection(
      Scenario.Collection collection, Catalog routing, long start, SplittableRandom random) {
    this.collection = collection;
    this.routing = routing;
    this.random = random;
    stored = new StoredDocuments(collection, start, random.split());
    queries = sampledQueries(collection, start, random.split());
    indexes.add(requireNonNullElse(collection.pattern(), KeyPattern.ID));
  }

  void store(FeedRecord.Write write) {
    stored.add(write);
  }

  CatalogEntry details(ClusterTime now) {
    Map<String, Long> byShard =
        stored.bytesByShard(keyAt(now), routing.placementOf(collection.name(), now));
    long bytes = byShard.values().stream().mapToLong(Long::longValue).sum();
    return new CatalogEntry.Details(
        collection.name(),
        new CollectionDetails(
            indexes.stream()
                .map(
                    key ->
                        new CollectionDetails.Index(key.fields(), key.hashedField(), false, true))
                .toList(),
            new CollectionDetails.Sizes(
                bytes, Math.round(INDEX_SHARE * indexes.size() * bytes), byShard),
            queries,
            false),
        now);
  }

  long bytesWhere(Predicate<BsonDocument> which) {
    return stored.bytesWhere(which);
  }

  /** With every field that the first flow writes. */
  StoredSample sample(ClusterTime now) {
    return stored.sample(
        Stream.concat(
                keyAt(now).withId().fields().stream(),
                collection.writes().get(0).fields().keySet().stream())
            .distinct()
            .toList(),
        now);
  }

  /**
   * Takes one step of a plan for a sharded collection, and gives what it changes in the routing. A
   * trade is as it was estimated. There is no balancer, so a pin changes nothing.
   */
  List<CatalogEntry> take(Step step, ClusterTime now) {
    CatalogEntry.Layout layout = Objects.requireNonNull(routing.layoutAt(collection.name(), now));
    boolean copied = step instanceof Step.Reshard;
    UUID uuid = copied ? new UUID(random.nextLong(), random.nextLong()) : layout.uuid();
    List<CatalogEntry> changes = new ArrayList<>();
    if (step instanceof Step.CreateIndex index) {
      indexes.add(index.key());
    } else if (step instanceof Step.SetKey set) {
      indexes.add(set.key());
      changes.add(
          new CatalogEntry.Layout(
              collection.name(), uuid, now, set.key(), true, layout.storage(), now, null));
    }
    Placement before = routing.placementOf(collection.name(), now);
    Placement after = step.appliedTo(before);
    for (PlacedRange target : after.ranges()) {
      for (PlacedRange part : copied ? List.of(target) : before.within(target.range())) {
        if (copied || !part.shard().equals(target.shard())) {
          changes.add(new CatalogEntry.Ownership(uuid, part.range(), now, target.shard()));
        }
      }
    }
    return changes;
  }

  private KeyPattern keyAt(ClusterTime now) {
    CatalogEntry.Layout layout = routing.layoutAt(collection.name(), now);
    return layout == null ? KeyPattern.ID : layout.pattern();
  }

  /** The first second of the reads that name their fields. */
  private static List<CollectionDetails.Query> sampledQueries(
      Scenario.Collection collection, long start, SplittableRandom random) {
    var digest = new QueryDigest(MAX_FILTER_LENGTH);
    for (Scenario.Flow flow : collection.reads()) {
      var source = new KeySource(flow, random.split());
      for (int i = 0; i < flow.rate().at(0) && !flow.fields().isEmpty(); i++) {
        BsonDocument filter = source.storedBefore(start, random);
        filter.keySet().retainAll(flow.fields().keySet());
        digest.add(new Statement(collection.name(), filter, null, null));
      }
    }
    return digest.queries();
  }
}
