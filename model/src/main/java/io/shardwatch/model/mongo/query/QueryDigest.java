package io.shardwatch.model.mongo.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Condenses any number of statements to a few queries, in bounded memory. Statements that differ
 * only in their values have one shape. Each shape keeps its weight, which a few of its filters then
 * stand for. Rare reads are left out, but no write is, since one rare write can rule out a key.
 */
public final class QueryDigest {
  /** Of the heaviest shapes together. Each rarer shape of write adds one. */
  private static final int MAX_QUERIES = 100;

  /** With this much text held, a new filter only adds to the weight of its shape. */
  private static final int MAX_HELD_BYTES = 4 << 20;

  /** Each kind of write has the room of this many long filters, so that none crowds another out. */
  private static final int ROOM_PER_KIND = 25;

  /** And the names of all updated fields have the room of this many. */
  private static final int ROOM_FOR_NAMES = 16;

  /** What a query takes in a record, apart from its filter. */
  private static final int QUERY_BYTES = 32;

  /**
   * @param conditions a fingerprint of its fields and operators
   */
  private record Shape(
      long conditions,
      boolean collated,
      boolean write,
      @Nullable WriteKind kind,
      @Nullable String sortedBy) {}

  private static final class Tally {
    private final Map<Query, Double> filters = new LinkedHashMap<>();
    private final Set<String> updatedFields = new TreeSet<>();
    private final Query brief;
    private double weight;

    Tally(Query brief) {
      this.brief = brief;
    }
  }

  private final Map<Shape, Tally> shapes = new LinkedHashMap<>();
  private final Map<WriteKind, Long> bytesByKind = new EnumMap<>(WriteKind.class);
  private final int maxFilterBytes;
  private long heldBytes;
  private long nameBytes;

  /**
   * @param maxFilterBytes a longer filter counts for its shape, and stands for it only cut short
   */
  public QueryDigest(int maxFilterBytes) {
    this.maxFilterBytes = maxFilterBytes;
  }

  public void add(Statement statement) {
    add(statement, 1);
  }

  /**
   * @param weight how many statements it stands for
   */
  public void add(Statement statement, double weight) {
    Query query = statement.toQuery();
    Shape shape = shapeOf(query, statement.filter());
    Tally tally = shapes.computeIfAbsent(shape, unseen -> admit(statement));
    if (tally == null) {
      if (statement.isWrite()) {
        add(statement.withFilter(Query.unknownFilter()), weight);
      }
      return;
    }
    tally.weight += weight;
    statement.updatedFields().forEach(field -> addUpdated(field, tally.updatedFields));
    int bytes = bytesOf(query.filter());
    if (tally.filters.containsKey(query)) {
      tally.filters.merge(query, weight, Double::sum);
    } else if (bytes <= maxFilterBytes && heldBytes < MAX_HELD_BYTES) {
      tally.filters.put(query, weight);
      heldBytes += bytes;
    }
  }

  /** The most frequent shape comes first. Among equals, those that were added first are kept. */
  public List<Query> queries() {
    List<Tally> ranked =
        shapes.values().stream()
            .sorted(Comparator.comparingDouble(tally -> -tally.weight))
            .toList();
    int heaviest = Math.min(MAX_QUERIES, ranked.size());
    return Stream.concat(
            ranked.stream()
                .limit(heaviest)
                .flatMap(tally -> standIns(tally, MAX_QUERIES / heaviest)),
            ranked.stream()
                .skip(heaviest)
                .filter(tally -> tally.brief.write())
                .flatMap(tally -> standIns(tally, 0)))
        .toList();
  }

  /** The most frequent query of each shape, with the count and the updates of all. By count. */
  public static List<Query> oneOfEachShape(List<Query> queries) {
    return queries.stream()
        .collect(
            Collectors.groupingBy(
                query -> shapeOf(query, query.parsed()), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(QueryDigest::oneFor)
        .sorted(Comparator.comparingDouble(query -> -query.count()))
        .toList();
  }

  private static Query oneFor(List<Query> alike) {
    Query first = Collections.max(alike, Comparator.comparingDouble(Query::count));
    return first
        .times(
            first.count() == 0 ? 0 : alike.stream().mapToDouble(Query::count).sum() / first.count())
        .updating(alike.stream().flatMap(query -> query.mayUpdate().stream()).distinct().toList());
  }

  private static Shape shapeOf(Query query, BsonDocument filter) {
    Set<String> conditions = new TreeSet<>();
    addConditions("", filter, conditions);
    return new Shape(
        Fingerprints.of(conditions.toString()),
        query.collated(),
        query.write(),
        query.kind(),
        query.sortedBy());
  }

  /** Null if there is no room for the statement's shape. */
  private @Nullable Tally admit(Statement statement) {
    Query brief = statement.withFilter(ShortFilter.of(statement.filter())).toQuery();
    long bytes = (long) QUERY_BYTES + bytesOf(brief.filter());
    WriteKind kind = statement.kind();
    boolean full =
        kind == null
            ? heldBytes > 2L * MAX_HELD_BYTES
            : bytesByKind.getOrDefault(kind, 0L) > ROOM_PER_KIND * (long) maxFilterBytes;
    if (bytes > maxFilterBytes || (full && brief.hasKnownFilter())) {
      return null;
    }
    heldBytes += bytes;
    if (kind != null) {
      bytesByKind.merge(kind, bytes, Long::sum);
    }
    return new Tally(brief);
  }

  private void addUpdated(String field, Set<String> fields) {
    int bytes = bytesOf(field) + 2;
    if (!fields.contains(field)) {
      boolean fits = nameBytes + bytes <= ROOM_FOR_NAMES * (long) maxFilterBytes;
      fields.add(fits ? field : CollectionDetails.OTHER_FIELD);
      nameBytes += fits ? bytes : 0;
    }
  }

  /** The first has the updated fields of the whole shape. */
  private static Stream<Query> standIns(Tally tally, int most) {
    List<Map.Entry<Query, Double>> kept =
        tally.filters.entrySet().stream()
            .sorted(Map.Entry.<Query, Double>comparingByValue().reversed())
            .limit(most)
            .toList();
    double rest = tally.weight - kept.stream().mapToDouble(Map.Entry::getValue).sum();
    List<Query> standIns = new ArrayList<>();
    kept.forEach(one -> standIns.add(one.getKey().times(one.getValue() + rest / kept.size())));
    Query first = kept.isEmpty() ? tally.brief.times(rest) : standIns.remove(0);
    return Stream.concat(
        Stream.of(first.updating(List.copyOf(tally.updatedFields))), standIns.stream());
  }

  private static int bytesOf(String text) {
    return text.getBytes(UTF_8).length;
  }

  private static void addConditions(String path, BsonDocument filter, Set<String> conditions) {
    filter.forEach(
        (name, condition) -> {
          String here = path + '\0' + name;
          conditions.add(condition.isRegularExpression() ? here + "\0$regex" : here);
          if (condition instanceof BsonArray parts && (name.equals("$and") || name.equals("$or"))) {
            parts.stream()
                .filter(BsonValue::isDocument)
                .forEach(part -> addConditions(here, part.asDocument(), conditions));
          } else if (condition instanceof BsonDocument operators) {
            operators.keySet().stream()
                .filter(operator -> operator.startsWith("$"))
                .forEach(operator -> conditions.add(here + '\0' + operator));
          }
        });
  }
}
