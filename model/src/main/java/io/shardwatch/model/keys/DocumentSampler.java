package io.shardwatch.model.keys;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.summary.sketch.FieldSampler;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.Row;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Turns exported documents into traffic, as if each were an insert, in bounded memory. */
public final class DocumentSampler {
  public static final int SAMPLE_SIZE = 16_000;

  private final Map<KeyPattern, KeySketcher> sketchers = new LinkedHashMap<>();
  private final FieldSampler fields;
  private final @Nullable KeyPattern orderBy;
  private long documents;
  private long objectIds;
  private long allBytes;

  /**
   * @param wanted fields to sample before the others, of which there may be too many
   * @param orderByField the field that tells the order of the inserts, if one does
   */
  public DocumentSampler(
      List<KeyPattern> candidates, List<String> wanted, @Nullable String orderByField) {
    fields = new FieldSampler(wanted, SAMPLE_SIZE);
    orderBy = orderByField == null ? null : new KeyPattern(List.of(orderByField), -1);
    Stream.concat(candidates.stream(), Stream.of(KeyPattern.ID, orderBy))
        .filter(Objects::nonNull)
        .forEach(
            key ->
                sketchers.computeIfAbsent(
                    key, pattern -> new KeySketcher(pattern, ClusterTime.BEGINNING, SAMPLE_SIZE)));
  }

  public void add(BsonDocument document) {
    add(document, BsonBytes.lengthOf(document));
  }

  /** For a document that may have only its key fields, cut short as in a sample. */
  public void add(BsonDocument document, int bytes) {
    BsonValue id = document.getOrDefault("_id", BsonNull.VALUE);
    objectIds += id.isObjectId() ? 1 : 0;
    var write =
        new FeedRecord.Write(
            Operation.INSERT,
            new ClusterTime(documents++),
            "",
            null,
            new BsonDocument("_id", id),
            null,
            bytes,
            document,
            List.of());
    allBytes += bytes;
    fields.add(write);
    sketchers.forEach(
        (pattern, sketcher) -> {
          KeyValue key = pattern.valueIn(document);
          sketcher.add(write, key, pattern.positionOfKept(key), Route.NOWHERE);
        });
  }

  public boolean hasLeftOutFields() {
    return fields.hasOverflowed();
  }

  public long count() {
    return documents;
  }

  /** Of a file, on a cluster of that many shards which does not exist yet. */
  public CollectionEvidence collection(String namespace, ClusterShape shape) {
    return collection(namespace, shape, Traffic.Source.FILE, allBytes);
  }

  /**
   * @param bytes of all the documents that these stand for
   */
  public CollectionEvidence collection(
      String namespace, ClusterShape shape, Traffic.Source source, long bytes) {
    if (documents == 0) {
      throw new BadInputException("the file holds no documents");
    }
    return CollectionEvidence.of(
        namespace,
        traffic(0, source, bytes),
        Map.of(),
        CollectionRouting.imagined(shape),
        KeyLimits.DEFAULT);
  }

  /**
   * @param seconds how long the inserts are taken to have lasted
   */
  Traffic traffic(long seconds, Traffic.Source source, long bytes) {
    KeyPattern order = orderBy != null ? orderBy : objectIds == documents ? KeyPattern.ID : null;
    UnaryOperator<Row> timed = order == null ? row -> row : inOrderOf(order);
    List<KeySketch> named = sketchers.values().stream().map(KeySketcher::build).toList();
    List<KeySketch> sketches =
        Stream.concat(named.stream(), fields.build(named).stream())
            .map(
                sketch ->
                    sketch.with(
                        sketch.since(), sketch.insertSample().map(timed), sketch.otherSample()))
            .toList();
    var export =
        new Traffic.Export(
            orderBy == null ? null : orderBy.fields().get(0),
            order != null && orderBy == null,
            source,
            bytes);
    return new Traffic(List.of(new Traffic.Era(0, seconds, documents, sketches)), export);
  }

  /** Every sketch samples the same documents, so one field's ranks can time the rows of all. */
  private UnaryOperator<Row> inOrderOf(KeyPattern field) {
    KeySketch sketch = requireNonNull(sketchers.get(field)).build();
    if (sketch.fields().get(0).missing() == documents) {
      throw new BadInputException(
          "no document has the field '"
              + field.fields().get(0)
              + "' of --order-by; check its spelling and case");
    }
    List<KeyValue> sorted =
        sketch.insertSample().rows().stream().map(Row::key).sorted().distinct().toList();
    Map<ClusterTime, ClusterTime> ranks =
        sketch.insertSample().rows().stream()
            .collect(
                Collectors.toMap(
                    Row::time,
                    row -> new ClusterTime(Collections.binarySearch(sorted, row.key()))));
    return row -> row.at(requireNonNull(ranks.get(row.time())));
  }
}
