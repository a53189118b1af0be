package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.state.RecordFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampledQueriesTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {k: {$gt: 5}, a: 'private', 'b.c': {$eq: 1}, d: {e: 1}} | {k: {$gt: 5}, a: '(value)', 'b.c': '(value)', d: '(value)'}
          {$and: [{a: 1}, {$or: [{k: 2}, {b: null}]}]}            | {$and: [{a: '(value)'}, {$or: [{k: 2}, {b: '(value)'}]}]}
          {a: {$gt: 1}, b: {$in: [1, 2]}, c: /private/}           | {'(other)': null}
          {$expr: {$eq: ['$a', 1]}, $comment: 'private'}          | {'(other)': null}
          {$nor: [{a: 'private'}]}                                | {'(other)': null}
          """)
  void aWriteKeepsTheNamesOfItsEqualitiesAndNoUntrackedValue(String filter, String kept) {
    assertThat(only("update", "{updates: [{q: %s, u: {a: 'private'}}]}".formatted(filter)).parsed())
        .isEqualTo(BsonDocument.parse(kept));
  }

  @Test
  void aReadKeepsNoUntrackedName() {
    assertThat(only("find", "{filter: {k: 1, a: 'private'}}"))
        .isEqualTo(Query.of(BsonDocument.parse("{k: 1, '(other)': null}"), null, false, null, 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          update        | {updates: [{q: {k: 1}, multi: false, upsert: false}]} | ONE
          update        | {updates: [{q: {k: 1}, multi: true}]}                 | MANY
          update        | {updates: [{q: {k: 1}, upsert: true}]}                | UPSERT_ONE
          update        | {updates: [{q: {k: 1}, multi: true, upsert: true}]}   | UPSERT_MANY
          delete        | {deletes: [{q: {k: 1}, limit: 1}]}                    | ONE
          delete        | {deletes: [{q: {k: 1}, limit: 0}]}                    | MANY
          findAndModify | {query: {k: 1}, upsert: true}                         | FIND_AND_MODIFY
          bulkWrite     | {ops: [{update: 0, filter: {k: 1}, upsert: true}]}    | UPSERT_ONE
          """)
  void eachWriteHasItsKind(String name, String command, WriteKind kind) {
    List<String> updated = name.equals("delete") ? List.of() : List.of("(other)");
    assertThat(only(name, command))
        .isEqualTo(Query.of(BsonDocument.parse("{k: 1}"), null, true, kind, 1).updating(updated));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {$set: {a: 'private', 'b.c': null}, $inc: {d: null}, $unset: {e: null}} | a b.c d e
          {$set: {a: null}, $setOnInsert: {b: null}}                              | a
          {$rename: {a: 'b'}}                                                     | a b
          {$set: {'a.$[].x': null, 'b.12': null, 'c.0.y': null, 'd.1st': null}}   | a b c d.1st
          {a: 'private', b: {c: null}}                                            | (other)
          {}                                                                      | (other)
          [{$set: {a: 'private'}}, {$addFields: {b: 1}}, {$unset: ['c', 'd']}]    | a b c d
          [{$unset: 'a'}, {$project: {b: 1}}]                                     | (other) a
          [{$replaceWith: null}]                                                  | (other)
          [{$replaceWith: 'private'}]                                             | (other)
          """)
  void anUpdateKeepsOnlyTheNamesOfTheFieldsThatItChanges(String update, String fields) {
    assertThat(
            List.of(
                only("update", "{updates: [{q: {k: 1}, u: %s}]}".formatted(update)),
                only("findAndModify", "{query: {k: 1}, update: %s}".formatted(update)),
                only("bulkWrite", "{ops: [{update: 0, updateMods: %s}]}".formatted(update))))
        .allSatisfy(query -> assertThat(query.mayUpdate()).containsExactly(fields.split(" ")))
        .noneMatch(query -> query.toString().contains("private"));
  }

  @Test
  void aRareUpdateKeepsItsFieldThoughOthersStandForItsShape() {
    Stream<BsonDocument> samples =
        IntStream.rangeClosed(0, 500)
            .mapToObj(i -> "{q: {k: %d}, u: {$set: {%s: null}}}".formatted(i, i < 500 ? "a" : "b"))
            .map(write -> sample("update", "{updates: [%s]}".formatted(write)));

    assertThat(SampledQueries.of(samples.iterator(), List.of("k")))
        .flatMap(Query::mayUpdate)
        .containsExactly("a", "b");
  }

  @Test
  void aRareUpsertSurvivesAmongManyUpdatesWithTheSameFields() {
    Stream<BsonDocument> samples =
        IntStream.rangeClosed(0, 500)
            .mapToObj(
                i ->
                    sample(
                        "update", "{updates: [{q: {k: %d}, upsert: %b}]}".formatted(i, i == 500)));
    assertThat(SampledQueries.of(samples.iterator(), List.of("k")))
        .hasSizeLessThanOrEqualTo(100)
        .anyMatch(query -> query.kind() == WriteKind.UPSERT_ONE);
  }

  @Test
  void everyShapeOfWriteSurvivesAmongHeavierOnes() {
    Stream<BsonDocument> reads =
        IntStream.range(0, 150)
            .mapToObj(i -> sample("find", "{filter: {k: {$op%d: 1}}}".formatted(i)))
            .map(read -> read.append("weight", new BsonInt32(10)));
    Stream<BsonDocument> writes =
        IntStream.range(0, 300)
            .mapToObj(i -> sample("delete", "{deletes: [{q: {k: 1, f%d: 1}}]}".formatted(i)));

    assertThat(SampledQueries.of(Stream.concat(reads, writes).iterator(), List.of("k")))
        .filteredOn(Query::write)
        .map(query -> List.copyOf(query.parsed().keySet()))
        .containsExactlyElementsOf(
            IntStream.range(0, 300).mapToObj(i -> List.of("k", "f" + i)).toList());
  }

  @Test
  void aShapeWithOnlyLongFiltersIsCutShortAndKeepsItsEqualities() {
    String filter =
        "{$and: [{a: 1}, {b: 1}, {c: 1}, {d: 1}, {k: {$in: %s}}]}"
            .formatted(IntStream.range(0, 500).boxed().toList());

    assertThat(only("delete", "{deletes: [{q: %s}]}".formatted(filter)).parsed())
        .isEqualTo(
            BsonDocument.parse(
                "{$and: [{a: '(value)'}, {b: '(value)'}, {c: '(value)'}, {d: '(value)'},"
                    + " {k: {$in: [0, 1, 2]}}]}"));
    assertThat(only("find", "{filter: {k: '%s'}}".formatted("x".repeat(9000))).parsed())
        .containsOnlyKeys("k");
  }

  @Test
  void aSampleCountsByItsWeight() {
    List<BsonDocument> samples =
        List.of(
            sample("find", "{filter: {k: 1}}").append("weight", new BsonDouble(0.25)),
            sample("find", "{filter: {k: 1}}"),
            sample("delete", "{deletes: [{q: {k: 1}}]}").append("weight", new BsonInt64(40)));

    assertThat(SampledQueries.of(samples.iterator(), List.of("k")))
        .extracting(Query::write, Query::count)
        .containsExactly(tuple(true, 40.0), tuple(false, 1.25));
  }

  /** Short names give the most shapes, and long ones of three bytes a letter the most text. */
  @ParameterizedTest
  @ValueSource(ints = {1, 40, 600, 5000})
  void theRecordStaysSmallAndWritesWithoutRoomAreMarkedAsUnknown(int letters) {
    List<BsonDocument> samples = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      String field = "語".repeat(letters) + i;
      String write = "q: {'%s': 1}, u: {$set: {'%s': null}}".formatted(field, field);
      for (String how : List.of("", "multi: true", "upsert: true", "multi: true, upsert: true")) {
        samples.add(sample("update", "{updates: [{%s, %s}]}".formatted(write, how)));
      }
      samples.add(sample("findAndModify", "{%s}".formatted(write)));
    }
    for (int i = 0; i < 200; i++) {
      String values = Collections.nCopies(3, "'" + "語".repeat(210) + i + "'").toString();
      samples.add(
          sample("find", "{filter: {k: {$op%d: %s}}}".formatted(i, values))
              .append("weight", new BsonInt32(10_000)));
    }

    List<Query> queries = SampledQueries.of(samples.iterator(), List.of("k"));

    var details = new CollectionDetails(null, null, queries, false);
    assertThat(
            RecordFormat.FIRST.write(
                new CatalogEntry.Details("db.c", details, ClusterTime.BEGINNING)))
        .hasSizeBetween(150_000, 520_000);
    assertThat(queries.stream().filter(Query::write).mapToDouble(Query::count).sum())
        .isEqualTo(7500);
    assertThat(queries)
        .filteredOn(query -> !query.hasKnownFilter())
        .allMatch(query -> query.mayUpdate().contains(CollectionDetails.OTHER_FIELD))
        .extracting(Query::kind)
        .containsExactlyInAnyOrder(WriteKind.values());
  }

  private static Query only(String name, String command) {
    List<Query> queries =
        SampledQueries.of(List.of(sample(name, command)).iterator(), List.of("k"));
    assertThat(queries).hasSize(1);
    return queries.get(0);
  }

  private static BsonDocument sample(String name, String command) {
    return BsonDocument.parse("{cmdName: '%s', cmd: %s}".formatted(name, command));
  }
}
