package io.shardwatch.benchmarks.keys;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.benchmarks.keys.RandomField.Kind;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.keys.DocumentSampler;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/**
 * A month of documents, the writes that come next, and what the application asks.
 *
 * @param fields {@code _id} first
 * @param unique the fields of its unique index; empty for none
 * @param rows the stored documents in the order of their writing, and then each later moment's
 * @param shuffled whether the export has lost that order
 */
record RandomCollection(
    int shards,
    List<RandomField> fields,
    List<Integer> unique,
    List<Request> requests,
    List<BsonValue[]> rows,
    boolean shuffled) {
  static final int STORED = 8000;
  static final int MOMENTS = 3;
  static final int WRITES_PER_MOMENT = 4000;

  private static final long START = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
  private static final long MONTH = Duration.ofDays(30).toMillis();
  private static final long BETWEEN_MOMENTS = Duration.ofHours(23).toMillis() + 100_000;

  /**
   * One shape of query, which asks for the values of a random stored document.
   *
   * @param upserts whether it is an updateMany that upserts, and so needs the whole key
   * @param changes the field that it updates; -1 for a read
   */
  record Request(List<Integer> equal, int count, boolean upserts, int changes) {}

  static RandomCollection of(long seed) {
    var random = new SplittableRandom(seed);
    List<RandomField> fields = new ArrayList<>();
    fields.add(RandomField.of("_id", random.nextInt(4) == 0 ? Kind.TOKEN : Kind.OBJECT_ID, random));
    List<Kind> kinds = List.of(Kind.values());
    for (int i = 1; i <= 5; i++) {
      Kind kind = i == 1 ? Kind.TENANT : kinds.get(random.nextInt(1, kinds.size()));
      fields.add(RandomField.of(Labels.of(kind) + i, kind, random));
    }
    List<Integer> unique =
        IntStream.range(1, fields.size())
            .filter(field -> fields.get(field).isUnique() && random.nextInt(4) == 0)
            .mapToObj(field -> random.nextBoolean() ? List.of(1, field) : List.of(field))
            .findFirst()
            .orElse(List.of());
    List<Request> requests =
        Stream.generate(() -> requestOn(fields, random)).limit(random.nextInt(5)).toList();
    List<BsonValue[]> rows = new ArrayList<>();
    for (int n = 0; n < STORED + MOMENTS * WRITES_PER_MOMENT; n++) {
      int later = n - STORED;
      long millis =
          START
              + (later < 0
                  ? MONTH * n / STORED + random.nextInt(60_000)
                  : MONTH
                      + (later / WRITES_PER_MOMENT + 1) * BETWEEN_MOMENTS
                      + later % WRITES_PER_MOMENT);
      long number = n;
      rows.add(
          fields.stream()
              .map(field -> field.source().at(number, millis, random))
              .toArray(BsonValue[]::new));
    }
    return new RandomCollection(
        random.nextInt(3, 9), fields, unique, requests, rows, random.nextBoolean());
  }

  /** What {@code review --documents} makes of an export, its indexes and its queries. */
  JsonNode review() {
    List<BsonValue[]> export = new ArrayList<>(rows.subList(0, STORED));
    if (shuffled) {
      Collections.shuffle(export, new Random(1));
    }
    var sampler = new DocumentSampler(List.of(), List.of(), null);
    export.forEach(
        row -> sampler.add(documentOf(row, IntStream.range(0, fields.size()).boxed().toList())));
    var details =
        new CollectionDetails(
            unique.isEmpty()
                ? List.of()
                : List.of(new CollectionDetails.Index(namesOf(unique), -1, true, true)),
            null,
            requests.stream().map(this::queryOf).toList(),
            false);
    return ReviewJson.of(
        Reviewer.review(
            ReviewInput.of(
                sampler
                    .collection("db.c", ClusterShape.imagined(shards, "8.0"))
                    .knowing(details, null))));
  }

  List<String> namesOf(List<Integer> some) {
    return some.stream().map(field -> fields.get(field).name()).toList();
  }

  private static Request requestOn(List<RandomField> fields, SplittableRandom random) {
    List<Integer> equal =
        IntStream.generate(() -> random.nextInt(3) == 0 ? 1 : random.nextInt(fields.size()))
            .limit(random.nextInt(1, 4))
            .distinct()
            .boxed()
            .toList();
    int changes = random.nextInt(3) == 0 ? random.nextInt(2, fields.size()) : -1;
    return new Request(
        equal, random.nextInt(1, 100), changes >= 0 && random.nextInt(4) == 0, changes);
  }

  private CollectionDetails.Query queryOf(Request request) {
    WriteKind kind = request.upserts ? WriteKind.UPSERT_MANY : WriteKind.ONE;
    boolean write = request.changes >= 0;
    return CollectionDetails.Query.of(
            new KeyPattern(namesOf(request.equal), -1)
                .label(
                    KeyValue.of(
                        request.equal.stream()
                            .map(field -> rows.get(0)[field])
                            .toArray(BsonValue[]::new))),
            null,
            write,
            write ? kind : null,
            request.count)
        .updating(write ? namesOf(List.of(request.changes)) : List.of());
  }

  private BsonDocument documentOf(BsonValue[] row, List<Integer> some) {
    var document = new BsonDocument();
    some.stream()
        .filter(field -> !row[field].isNull())
        .forEach(field -> document.put(fields.get(field).name(), row[field]));
    return document;
  }
}
