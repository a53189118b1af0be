package io.shardwatch.model.keys;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.rules.JumboRule;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Growth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is known of one collection, for a plan or a review.
 *
 * @param tracked the traffic under each key that was tracked
 * @param rates its writes per second by the shard that took them; empty where the traffic spans too
 *     long a time for that
 * @param candidates the keys that the user has asked to try
 * @param updates by field, those that the change stream has shown, whatever stands in as traffic
 */
public record Subject(
    String namespace,
    Traffic traffic,
    List<KeyEvidence> tracked,
    Map<String, Double> rates,
    Home home,
    CollectionDetails details,
    @Nullable StoredSample sample,
    List<KeyPattern> candidates,
    KeyLimits limits,
    Map<String, Long> updates) {
  /**
   * Where the collection lives.
   *
   * @param layout null where the config servers do not track it
   * @param lastMove when a range of it last came to a shard
   * @param now in epoch seconds of event time
   */
  public record Home(
      ClusterShape shape,
      CatalogEntry.@Nullable Layout layout,
      Placement placement,
      ClusterTime lastMove,
      Resources resources,
      long now) {
    public static Home of(String namespace, Catalog catalog, ClusterTime time, long now) {
      return new Home(
          catalog.shapeAt(time),
          catalog.layoutAt(namespace, time),
          catalog.placementOf(namespace, time),
          catalog.lastMoveOf(namespace, time),
          catalog.resources(),
          now);
    }

    /** Null for a collection that is not sharded. */
    public @Nullable KeyPattern key() {
      return layout == null || !layout.sharded() ? null : layout.pattern();
    }

    public Storage storage() {
      return layout == null ? Storage.DEFAULT : layout.storage();
    }

    /** On the first shard of a cluster that does not exist yet. */
    public static Home imagined(int shards, String serverVersion) {
      ClusterShape shape = ClusterShape.imagined(shards, serverVersion);
      return new Home(
          shape,
          null,
          Placement.allOn(shape.shards().get(0).id()),
          ClusterTime.BEGINNING,
          Resources.UNKNOWN,
          0);
    }
  }

  /** With nothing known of its indexes, sizes and queries. */
  public static Subject of(
      String namespace, Traffic traffic, Map<String, Double> rates, Home home, KeyLimits limits) {
    return new Subject(
        namespace,
        traffic,
        traffic.tracked(),
        rates,
        home,
        CollectionDetails.UNKNOWN,
        null,
        List.of(),
        limits,
        traffic.updates());
  }

  public Subject knowing(CollectionDetails known, @Nullable StoredSample stored) {
    return new Subject(
        namespace, traffic, tracked, rates, home, known, stored, candidates, limits, updates);
  }

  /** With other evidence of its writes. */
  public Subject with(Traffic other, List<KeyEvidence> itsKeys, Map<String, Double> itsRates) {
    return new Subject(
        namespace, other, itsKeys, itsRates, home, details, sample, candidates, limits, updates);
  }

  public Subject withUpdatesOf(Subject other) {
    return new Subject(
        namespace,
        traffic,
        tracked,
        rates,
        home,
        details,
        sample,
        candidates,
        limits,
        other.updates);
  }

  public Subject trying(List<KeyPattern> keys) {
    return new Subject(
        namespace, traffic, tracked, rates, home, details, sample, keys, limits, updates);
  }

  public Subject onShards(int count) {
    return new Subject(
        namespace,
        traffic,
        tracked,
        Map.of(),
        Home.imagined(count, shape().featureVersion()),
        details,
        sample,
        candidates,
        limits,
        updates);
  }

  public ClusterShape shape() {
    return home.shape;
  }

  public Placement placement() {
    return home.placement;
  }

  /** Null for a collection that is not sharded. */
  public @Nullable KeyPattern currentKey() {
    return home.key();
  }

  public Storage storage() {
    return home.storage();
  }

  /** Those that its data may use. */
  public List<String> shards() {
    return shape().shardsFor(storage().ownZones());
  }

  public List<Query> queries() {
    return statements().filter(Query::hasKnownFilter).toList();
  }

  /** The queries, and the writes whose filters are not known. */
  Stream<Query> statements() {
    return requireNonNullElse(details.queries(), List.<Query>of()).stream();
  }

  /** The {@code _id} of each sampled write, where it has one. */
  public Stream<BsonValue> ids() {
    return tracked.stream()
        .flatMap(evidence -> Point.in(evidence.source()).stream())
        .map(point -> point.row().id().field(0))
        .filter(id -> !id.isNull());
  }

  /** Each as its fields. One that starts with {@code _id} constrains no key, and is left out. */
  public List<List<String>> uniqueIndexes() {
    return requireNonNullElse(details.indexes(), List.<CollectionDetails.Index>of()).stream()
        .filter(index -> index.unique() && !index.fields().get(0).equals("_id"))
        .map(CollectionDetails.Index::fields)
        .toList();
  }

  /** Whether a key only adds fields to the current one, so that every range stays where it is. */
  public boolean isRefinedBy(KeyPattern key) {
    KeyPattern current = currentKey();
    return current != null && current.sharedFields(key) == current.size();
  }

  /** The fields of a key that the current one lacks. */
  public List<String> newFieldsOf(KeyPattern key) {
    KeyPattern current = currentKey();
    return key.fields().stream()
        .filter(field -> current == null || !current.fields().contains(field))
        .toList();
  }

  /**
   * Whether a key hashes a new field under a default collation. mongos takes any hash for that of a
   * text, so only a filter that asks for the simple collation then names one shard.
   */
  public boolean hashesUnderACollation(KeyPattern key) {
    KeyPattern current = currentKey();
    return details.collated()
        && key.hashedField() >= 0
        && (current == null || current.hashedField() < 0);
  }

  /** Empty without sizes, or without a sample that shows the key. */
  public Optional<StoredEvidence> storedUnder(KeyPattern key) {
    CollectionDetails.Sizes sizes = details.sizes();
    return sample == null || sizes == null || sample.documents().isEmpty()
        ? Optional.empty()
        : StoredEvidence.of(key, sample, (double) sizes.dataBytes());
  }

  /** Empty like {@link #storedUnder}. */
  public Optional<StoredValues> valuesUnder(KeyPattern key) {
    CollectionDetails.Sizes sizes = details.sizes();
    return sample == null || sizes == null
        ? Optional.empty()
        : StoredValues.of(key, sample, (double) sizes.dataBytes());
  }

  /** The positions of the stored values that are too large to move. */
  public Set<KeyValue> oversizedUnder(KeyPattern key) {
    return valuesUnder(key).stream()
        .flatMap(values -> values.over(storage().unmovableBytes()).stream())
        .map(ValueSize::position)
        .collect(Collectors.toSet());
  }

  /** An oversized value under the current key, or else its flagged chunks. */
  public Optional<Symptom.OfKey> jumbo() {
    return Optional.ofNullable(currentKey())
        .flatMap(
            key ->
                new JumboRule(
                        namespace,
                        key,
                        storage(),
                        valuesUnder(key).orElse(null),
                        placement()::shardAt,
                        Growth.NONE,
                        home.now())
                    .symptom(limits.jumbo()));
  }

  public boolean hasEnoughWrites() {
    return traffic.writes() >= limits.minWrites();
  }

  double maxShare() {
    return limits.maxShare(shards().size());
  }
}
