package io.shardwatch.model.keys;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonValue;

/** Carries a collection's zone ranges over to another key. */
public final class Zones {
  private Zones() {}

  /** Empty if some bound depends on a field that the new key does not have in the same place. */
  public static Optional<List<ZoneRange>> under(KeyPattern key, CollectionEvidence collection) {
    KeyPattern old = requireNonNullElse(collection.currentKey(), key);
    int shared = old.sharedFields(key);
    List<ZoneRange> zones = collection.storage().ownZones();
    boolean fits =
        zones.stream()
            .flatMap(zone -> Stream.of(zone.range().min(), zone.range().max()))
            .allMatch(
                bound ->
                    IntStream.range(shared, bound.size()).allMatch(i -> isPadding(bound.field(i))));
    List<ZoneRange> carried =
        zones.stream()
            .map(
                zone ->
                    new ZoneRange(
                        zone.zone(),
                        new KeyRange(
                            padded(zone.range().min(), shared, key),
                            padded(zone.range().max(), shared, key))))
            .toList();
    return fits
            && carried.stream()
                .allMatch(zone -> zone.range().min().compareTo(zone.range().max()) < 0)
        ? Optional.of(carried)
        : Optional.empty();
  }

  private static KeyValue padded(KeyValue bound, int shared, KeyPattern key) {
    BsonValue padding =
        bound.field(shared) instanceof BsonMaxKey || bound.isHighest()
            ? new BsonMaxKey()
            : new BsonMinKey();
    return KeyValue.of(
        IntStream.range(0, key.size())
            .mapToObj(i -> i < shared ? bound.field(i) : padding)
            .toArray(BsonValue[]::new));
  }

  private static boolean isPadding(BsonValue value) {
    return value instanceof BsonMinKey || value instanceof BsonMaxKey;
  }
}
