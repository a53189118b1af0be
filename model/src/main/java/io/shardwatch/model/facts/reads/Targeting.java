package io.shardwatch.model.facts.reads;

import io.shardwatch.model.facts.reads.FieldBounds.Interval;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.MongoHash;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonMaxKey;
import org.bson.BsonValue;

/** Which shards a filter reaches under one key and placement. */
public record Targeting(KeyPattern key, Placement placement, int shardCount) {
  /** Past this many combinations a filter is taken to reach everything that it might. */
  private static final int MAX_COMBINATIONS = 4000;

  /** Equal reaches are held once, since a list can have many queries and few reaches. */
  public List<Reach> reachesOf(List<CollectionDetails.Query> queries) {
    Map<Reach, Reach> known = new HashMap<>();
    return queries.stream()
        .map(query -> known.computeIfAbsent(reachOf(query), first -> first))
        .toList();
  }

  /**
   * What a filter asks of the key, apart from the values that it fixes.
   *
   * @param fixed how many of the key's first fields it fixes to one value
   * @param boxes its alternatives, each with the bounds of every field, after hashing
   */
  public record Bounds(int fixed, List<List<List<Interval>>> boxes) {
    /** Whether it does not narrow the key at all. */
    public boolean isBroadcast() {
      return fixed == 0 && boxes.stream().anyMatch(box -> box.get(0).equals(FieldBounds.ANY));
    }
  }

  public Bounds boundsOf(CollectionDetails.Query query) {
    List<List<List<Interval>>> boxes =
        boxes(query.parsed(), query.collated()).stream()
            .map(
                box ->
                    IntStream.range(0, key.size())
                        .mapToObj(i -> i == key.hashedField() ? hash(box.get(i)) : box.get(i))
                        .toList())
            .toList();
    long fixed =
        boxes.size() != 1
            ? 0
            : boxes.get(0).stream()
                .takeWhile(field -> field.size() == 1 && field.get(0).isPoint())
                .count();
    return new Bounds((int) fixed, boxes);
  }

  /**
   * @param instead positions for the first fields, in place of those that the filter fixes
   */
  public Set<String> shardsOf(Bounds bounds, KeyValue instead) {
    if (instead.size() == key.size()) {
      return Set.of(placement.shardAt(instead));
    }
    Set<String> shards = new TreeSet<>();
    bounds.boxes.forEach(box -> addShards(box, instead, 1, shards));
    return shards;
  }

  public Reach reachOf(CollectionDetails.Query query) {
    Bounds bounds = boundsOf(query);
    List<String> shards = List.copyOf(shardsOf(bounds, KeyValue.LOWEST));
    if (shardCount > 1 && (bounds.isBroadcast() || shards.size() >= shardCount)) {
      return new Reach(Reach.Spread.ALL, shards);
    }
    return new Reach(shards.size() > 1 ? Reach.Spread.SOME : Reach.Spread.SINGLE, shards);
  }

  /** Empty unless the filter asks for one whole key value. */
  public Optional<KeyValue> valueOf(CollectionDetails.Query query) {
    List<List<List<Interval>>> boxes = boxes(query.parsed(), query.collated());
    if (boxes.size() != 1) {
      return Optional.empty();
    }
    KeyValue value = KeyValue.LOWEST;
    for (List<Interval> field : boxes.get(0)) {
      if (field.size() != 1 || !field.get(0).isPoint()) {
        return Optional.empty();
      }
      value = value.append(field.get(0).low());
    }
    return Optional.of(value);
  }

  /** The filter as alternatives, each with bounds for every key field. */
  private List<List<List<Interval>>> boxes(BsonDocument filter, boolean collated) {
    List<List<List<Interval>>> boxes =
        List.of(
            key.fields().stream()
                .map(
                    field ->
                        filter.containsKey(field)
                            ? FieldBounds.of(filter.get(field), collated)
                            : FieldBounds.ANY)
                .toList());
    for (BsonDocument part : clauses(filter, "$and")) {
      boxes = both(boxes, boxes(part, collated));
    }
    List<BsonDocument> alternatives = clauses(filter, "$or");
    return alternatives.isEmpty()
        ? boxes
        : both(
            boxes, alternatives.stream().flatMap(part -> boxes(part, collated).stream()).toList());
  }

  private List<List<List<Interval>>> both(
      List<List<List<Interval>>> some, List<List<List<Interval>>> others) {
    if ((long) some.size() * others.size() > MAX_COMBINATIONS) {
      return some;
    }
    return some.stream()
        .flatMap(
            a ->
                others.stream()
                    .map(
                        b ->
                            IntStream.range(0, key.size())
                                .mapToObj(i -> FieldBounds.intersect(a.get(i), b.get(i)))
                                .toList()))
        .toList();
  }

  /** Only while fields are fixed to single values can the next one narrow the range. */
  private void addShards(
      List<List<Interval>> box, KeyValue prefix, long combinations, Set<String> shards) {
    List<Interval> intervals = box.get(prefix.size());
    for (Interval interval : intervals) {
      KeyValue low = prefix.append(interval.low());
      long more = combinations * intervals.size();
      if (interval.isPoint()
          && low.size() < key.size()
          && more * box.get(low.size()).size() <= MAX_COMBINATIONS) {
        addShards(box, low, more, shards);
      } else {
        KeyValue high = prefix.append(interval.high());
        shards.addAll(
            placement.shardsIn(
                low, high.size() < key.size() ? high.append(new BsonMaxKey()) : high));
      }
    }
  }

  private static List<Interval> hash(List<Interval> intervals) {
    return intervals.stream().allMatch(Interval::isPoint)
        ? intervals.stream()
            .map(point -> new BsonInt64(MongoHash.of(point.low())))
            .map(hash -> new Interval(hash, hash))
            .toList()
        : FieldBounds.ANY;
  }

  public static List<BsonDocument> clauses(BsonDocument filter, String operator) {
    return filter.get(operator) instanceof BsonArray parts
        ? parts.stream().filter(BsonValue::isDocument).map(BsonValue::asDocument).toList()
        : List.of();
  }

  /** The fields that a filter names, at any depth of {@code $and} and {@code $or}. */
  public static Stream<String> fieldsOf(BsonDocument filter) {
    return Stream.concat(
            filter.keySet().stream().filter(KeyPattern::isFieldPath),
            Stream.of("$and", "$or")
                .flatMap(operator -> clauses(filter, operator).stream())
                .flatMap(Targeting::fieldsOf))
        .filter(name -> !name.equals(CollectionDetails.OTHER_FIELD))
        .distinct();
  }
}
