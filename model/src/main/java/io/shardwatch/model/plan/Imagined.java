package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonInt64;

/**
 * One sharded collection whose data is known, as it might come to be.
 *
 * @param weights under its key, with bytes
 */
record Imagined(
    CollectionEvidence collection,
    KeyPattern key,
    Placement placement,
    List<ZoneRange> zones,
    Weights weights) {

  /** Fine enough to divide a tenant among dozens of shards. */
  private static final int PARTS = 256;

  /** Empty without a key, sizes or a sample. */
  static Optional<Imagined> of(CollectionEvidence collection) {
    KeyPattern key = collection.currentKey();
    return Optional.ofNullable(key)
        .map(
            known ->
                Weights.under(known, collection)
                    .orElseGet(() -> Weights.ofDataAlone(known, collection)))
        .filter(weights -> weights.bytes() != null)
        .map(
            weights ->
                new Imagined(
                    collection,
                    requireNonNull(key),
                    collection.placement(),
                    collection.storage().zones(),
                    weights));
  }

  String namespace() {
    return collection.namespace();
  }

  KeySpace space() {
    return KeySpace.of(placement, zones, weights, List.of());
  }

  /** A plan's migrations must be allowed before it runs, but a what-if changes no such thing. */
  boolean isBalanced() {
    Balancing balancing = collection.storage().balancing();
    return !balancing.isOff() && balancing != Balancing.MIGRATIONS_FORBIDDEN;
  }

  KeySpace settledOn(ClusterShape shape) {
    return isBalanced()
        ? Settling.of(
            space().withLooseLoadOnTheData(),
            new Balancer(shape, collection.storage().chunkSizeBytes()))
        : space();
  }

  /** All the keys of a tenant. */
  KeyRange rangeOf(Source tenant) {
    return KeyRange.only(key.position(requireNonNull(tenant.value())))
        .orElseThrow(() -> new BadInputException("no range can hold a value of that type alone"));
  }

  double loadIn(KeyRange range) {
    return sumIn(range, weights.load());
  }

  double bytesIn(KeyRange range) {
    return sumIn(range, points());
  }

  Imagined growing(KeyRange tenant, double load, double bytes) {
    return with(tenant, times(weights.load(), tenant, load), times(points(), tenant, bytes));
  }

  /**
   * Only a hash is known to spread a tenant's writes. Otherwise they follow the end of its range.
   */
  Imagined receiving(KeyRange tenant, double load, double bytes) {
    List<KeyValue> positions = positionsIn(tenant);
    List<KeyValue> written =
        key.hashedField() == 1
            ? positions
            : positions.subList(positions.size() - 1, positions.size());
    return with(
        tenant,
        Stream.concat(
                weights.load().stream(),
                written.stream().map(at -> new Weighted(at, load / written.size())))
            .toList(),
        Stream.concat(
                points().stream(),
                positions.stream().map(at -> new Weighted(at, bytes / positions.size())))
            .toList());
  }

  /**
   * The steps that deal a tenant's empty range out to those shards. It takes one, unless a hash
   * follows the tenant.
   */
  List<Step> dealing(KeyRange tenant, List<String> shards) {
    List<KeyValue> positions = positionsIn(tenant);
    int parts = key.hashedField() == 1 ? Math.min(shards.size(), PARTS) : 1;
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < parts; i++) {
      var range =
          new KeyRange(
              i == 0 ? tenant.min() : positions.get(i * PARTS / parts),
              i == parts - 1 ? tenant.max() : positions.get((i + 1) * PARTS / parts));
      steps.add(new Step.MoveRange(range, placement.shardAt(range.min()), shards.get(i)));
    }
    return steps;
  }

  Imagined after(List<Step> steps) {
    List<ZoneRange> all = new ArrayList<>(zones);
    for (Step step : steps) {
      if (step instanceof Step.Zone zone) {
        all.add(zone.range());
      } else if (step instanceof Step.Pin pin) {
        all.add(new ZoneRange(ZoneRange.PIN_PREFIX + pin.shard(), pin.range()));
      }
    }
    return new Imagined(collection, key, Step.placementAfter(steps, placement), all, weights);
  }

  /** For a second field that is not hashed, they only stand for its unknown values. */
  private List<KeyValue> positionsIn(KeyRange tenant) {
    long width = Long.divideUnsigned(-1, PARTS) + 1;
    return key.size() == 1
        ? List.of(tenant.min())
        : IntStream.range(0, PARTS)
            .mapToObj(i -> tenant.min().append(new BsonInt64(Long.MIN_VALUE + i * width)))
            .toList();
  }

  private Imagined with(KeyRange tenant, List<Weighted> load, List<Weighted> bytes) {
    Set<KeyValue> oversized = new HashSet<>(weights.oversized());
    if (key.size() == 1 && sumIn(tenant, bytes) > collection.storage().unmovableBytes()) {
      oversized.add(tenant.min());
    }
    return new Imagined(
        collection,
        key,
        placement,
        zones,
        new Weights(load, bytes, weights.looseLoad(), weights.looseBytes(), oversized));
  }

  private List<Weighted> points() {
    return requireNonNull(weights.bytes());
  }

  private static List<Weighted> times(List<Weighted> points, KeyRange range, double factor) {
    return points.stream()
        .map(
            point ->
                range.contains(point.position())
                    ? new Weighted(point.position(), factor * point.weight())
                    : point)
        .toList();
  }

  private static double sumIn(KeyRange range, List<Weighted> points) {
    return points.stream()
        .filter(point -> range.contains(point.position()))
        .mapToDouble(Weighted::weight)
        .sum();
  }
}
