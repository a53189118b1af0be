package io.shardwatch.model.keys;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.Growth;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.window.KeyWindows;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.rules.JumboRule;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.summary.sketch.KeySketch;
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
 * @param sinceSample the writes that came after the stored sample was taken, as far as they are
 *     kept
 * @param candidates the keys that the user has asked to try
 * @param updates by field, those that the change stream has shown, whatever stands in as traffic
 */
public record CollectionEvidence(
    String namespace,
    Traffic traffic,
    List<KeyEvidence> tracked,
    Map<String, Double> rates,
    CollectionRouting routing,
    CollectionDetails details,
    @Nullable StoredSample sample,
    @Nullable KeySketch sinceSample,
    List<KeyPattern> candidates,
    KeyLimits limits,
    Map<String, Long> updates) {

  /** With nothing known of its indexes, sizes and queries. */
  public static CollectionEvidence of(
      String namespace,
      Traffic traffic,
      Map<String, Double> rates,
      CollectionRouting routing,
      KeyLimits limits) {
    return new CollectionEvidence(
        namespace,
        traffic,
        traffic.tracked(),
        rates,
        routing,
        CollectionDetails.UNKNOWN,
        null,
        null,
        List.of(),
        limits,
        traffic.updates());
  }

  /** With the writes that its alerts and their plan rest on. */
  public static CollectionEvidence recent(
      String namespace, CollectionRouting routing, ClusterFacts facts, RuleSettings settings) {
    KeyWindows.Steady steady = facts.steadyWritesOf(namespace, routing.key());
    Rates shares = Rates.free(steady.writesByShard());
    double rate = facts.ratesOf(Metric.WRITES, namespace).sum();
    StoredSample sample = facts.catalog().sampleOf(namespace);
    List<KeySketch> later =
        sample == null
            ? List.of()
            : facts
                .sketchesOf(namespace, facts.now() - sample.takenAt().seconds())
                .under(routing.layout());
    return new CollectionEvidence(
        namespace,
        steady.traffic(),
        steady.traffic().tracked(),
        shares.sum() <= 0 || rate <= 0 ? Map.of() : shares.times(rate / shares.sum()).total(),
        routing,
        requireNonNullElse(facts.catalog().detailsOf(namespace), CollectionDetails.UNKNOWN),
        sample,
        later.isEmpty() ? null : KeySketch.merge(later),
        facts.scope().candidatesOf(namespace),
        settings.keysOf(namespace),
        steady.traffic().updates());
  }

  /** With writes of a time that is too long for rates by shard. */
  public CollectionEvidence over(Traffic longer) {
    return new CollectionEvidence(
        namespace,
        longer,
        longer.tracked(),
        Map.of(),
        routing,
        details,
        sample,
        sinceSample,
        candidates,
        limits,
        longer.updates());
  }

  public CollectionEvidence knowing(CollectionDetails known, @Nullable StoredSample stored) {
    return new CollectionEvidence(
        namespace,
        traffic,
        tracked,
        rates,
        routing,
        known,
        stored,
        sinceSample,
        candidates,
        limits,
        updates);
  }

  /** With other evidence of its writes. */
  public CollectionEvidence with(
      Traffic other, List<KeyEvidence> itsKeys, Map<String, Double> itsRates) {
    return new CollectionEvidence(
        namespace,
        other,
        itsKeys,
        itsRates,
        routing,
        details,
        sample,
        sinceSample,
        candidates,
        limits,
        updates);
  }

  /** Without the writes from before its shard key, or one of its candidates, was tracked. */
  public CollectionEvidence sinceAllKeysAreTracked() {
    Traffic shared =
        currentKey() == null ? traffic : traffic.sinceFirst(requireNonNull(currentKey()));
    for (KeyEvidence key : tracked) {
      if (candidates.contains(key.pattern()) && key.writes() >= limits.minWrites()) {
        shared = shared.sinceFirst(key.pattern());
      }
    }
    return shared.eras().size() == traffic.eras().size()
        ? this
        : with(shared, shared.tracked(), rates);
  }

  public CollectionEvidence withUpdatesOf(CollectionEvidence other) {
    return new CollectionEvidence(
        namespace,
        traffic,
        tracked,
        rates,
        routing,
        details,
        sample,
        sinceSample,
        candidates,
        limits,
        other.updates);
  }

  public CollectionEvidence trying(List<KeyPattern> keys) {
    return new CollectionEvidence(
        namespace,
        traffic,
        tracked,
        rates,
        routing,
        details,
        sample,
        sinceSample,
        keys,
        limits,
        updates);
  }

  public CollectionEvidence onShards(int count) {
    return with(traffic, tracked, Map.of())
        .in(CollectionRouting.imagined(ClusterShape.imagined(count, shape().featureVersion())));
  }

  public CollectionEvidence in(CollectionRouting other) {
    return new CollectionEvidence(
        namespace,
        traffic,
        tracked,
        rates,
        other,
        details,
        sample,
        sinceSample,
        candidates,
        limits,
        updates);
  }

  public ClusterShape shape() {
    return routing.shape();
  }

  public Placement placement() {
    return routing.placement();
  }

  /** Null for a collection that is not sharded. */
  public @Nullable KeyPattern currentKey() {
    return routing.key();
  }

  public Storage storage() {
    return routing.storage();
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

  /**
   * The bytes that have been inserted since the stored sample, less the share that deletes have
   * taken.
   */
  public List<Weighted> addedUnder(KeyPattern key) {
    List<Point> writes =
        Optional.ofNullable(sinceSample)
            .map(sketch -> KeyEvidence.tracked(List.of(sketch)).under(key))
            .filter(KeyEvidence::hasKnownBounds)
            .map(KeyEvidence::sample)
            .orElse(List.of());
    List<Point> inserts = writes.stream().filter(Point::isInsert).toList();
    double kept =
        1
            - Point.sum(
                    writes.stream()
                        .filter(point -> point.row().operation() == Operation.DELETE)
                        .toList())
                / Point.sum(inserts);
    return inserts.stream()
        .filter(point -> kept > 0)
        .map(point -> new Weighted(point.position(), kept * point.insertedBytes()))
        .toList();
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
                        routing.now())
                    .symptom(limits.jumbo()));
  }

  public boolean hasEnoughWrites() {
    return traffic.writes() >= limits.minWrites();
  }

  public double maxShare() {
    return limits.maxShare(shards().size());
  }
}
