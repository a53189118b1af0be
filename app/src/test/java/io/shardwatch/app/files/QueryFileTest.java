package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryFileTest {
  private static final String ORDERS = "shop.orders";
  private static final String FIND = logged("command", ORDERS, "{find: 'orders', filter: {k: 1}}");

  @TempDir Path directory;
  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          command | shop.orders | {find: 'orders', filter: {k: 1}}                                   | {k: 1} |
          command | shop.orders | {find: 'orders'}                                                   | {}     |
          command | shop.orders | {count: 'orders', query: {k: 1}}                                   | {k: 1} |
          command | shop.orders | {distinct: 'orders', key: 'a', query: {k: 1}}                      | {k: 1} |
          command | shop.orders | {aggregate: 'orders', pipeline: [{$match: {k: 1}}, {$limit: 1}]}   | {k: 1} |
          command | shop.orders | {aggregate: 'orders', pipeline: [{$limit: 1}, {$match: {k: 1}}]}   | {}     |
          command | shop.orders | {aggregate: 'orders', pipeline: [{$geoNear: {query: {k: 1}}}]}     | {k: 1} |
          command | shop.orders | {aggregate: 'orders', pipeline: [{$match: {k: 1}}, {$sort: {a: 1}}, {$match: {a: 2}}]} | {$and: [{k: 1}, {a: 2}]} |
          command | shop.$cmd   | {findAndModify: 'orders', query: {k: 1}, update: {}}               | {k: 1} | FIND_AND_MODIFY
          command | shop.$cmd   | {update: 'orders', updates: [{q: {k: 1}, upsert: true}]}           | {k: 1} | UPSERT_ONE
          command | shop.orders | {delete: 'orders', deletes: [{q: {k: 1}, limit: 1}]}               | {k: 1} | ONE
          command | shop.$cmd   | {update: {}, query: {k: 1}, findAndModify: 'orders'}               | {k: 1} | FIND_AND_MODIFY
          update  | shop.orders | {q: {k: 1}, u: {}, multi: true, upsert: true}                      | {k: 1} | UPSERT_MANY
          remove  | shop.orders | {q: {k: 1}, limit: 0}                                              | {k: 1} | MANY
          update  | shop.orders | {update: 0, filter: {k: 1}, multi: true}                           | {k: 1} | MANY
          command | admin.$cmd  | {bulkWrite: 1, ops: [{insert: 1}, {delete: 0, filter: {}}, {delete: 1, filter: {k: 1}}], nsInfo: [{ns: 'a.b'}, {ns: 'shop.orders'}]} | {k: 1} | ONE
          """)
  void theLogAndTheProfilerGiveTheFilterAndTheKindOfWrite(
      String type, String namespace, String command, String filter, WriteKind kind)
      throws IOException {
    String profiled = "{op: '%s', ns: '%s', command: %s}".formatted(type, namespace, command);
    Query expected = query(filter, kind, 1).sortedBy(command.contains("$sort") ? "a" : null);
    assertThat(read(ORDERS, logged(type, namespace, command)))
        .containsExactly(
            profiled.matches(".*(delete|remove).*") ? expected.updating(List.of()) : expected)
        .isEqualTo(read(ORDERS, profiled));
  }

  @Test
  void aLoggedUpdateNamesTheFieldsThatItChanges() throws IOException {
    assertThat(read(ORDERS, logged("update", ORDERS, "{q: {k: 1}, u: {$set: {email: 'a@b'}}}")))
        .containsExactly(query("{k: 1}", WriteKind.ONE, 1).updating(List.of("email")));
  }

  @Test
  void allElseInALogIsPassedOver() throws IOException {
    assertThat(
            read(
                ORDERS,
                "about to fork child process, waiting until server is ready {",
                FIND.replace("Slow query", "About to run the command"),
                "mongos-1  | " + FIND,
                logged("command", "shop.users", "{find: 'users', filter: {a: 1}}"),
                logged("command", ORDERS, "{getMore: 7, collection: 'orders'}"),
                logged("command", ORDERS, "{insert: 'orders'}"),
                logged("command", ORDERS, "{explain: {find: 'orders'}}"),
                logged("command", ORDERS, "{aggregate: 'orders', pipeline: [{$changeStream: {}}]}"),
                logged("command", ORDERS, "{aggregate: 'orders', let: {shardwatch: true}}"),
                FIND))
        .containsExactly(query("{k: 1}", null, 2));
    assertThat(notes).isEmpty();
  }

  @Test
  void aWriteThatAShardLogsTwiceCountsOnce() throws IOException {
    String command = logged("command", "shop.$cmd", "{update: 'orders', updates: [{q: {k: 1}}]}");
    assertThat(read(ORDERS, logged("update", ORDERS, "{q: {k: 1}}"), command, command))
        .containsExactly(query("{k: 1}", WriteKind.ONE, 2));
  }

  @Test
  void aFilterThatIsCutOrMissingIsReportedAndNotTakenForAnother() throws IOException {
    assertThat(
            read(
                ORDERS,
                FIND,
                FIND.substring(0, FIND.length() - 9),
                FIND.replaceFirst("}$", ", truncated: {command: {filter: {}}}}"),
                logged("command", ORDERS, "{$truncated: '{ find: ...'}"),
                logged("command", ORDERS, "{update: 'orders', ordered: true}")))
        .containsExactly(query("{k: 1}", null, 1));
    assertThat(notes).singleElement().asString().contains("left out 4 operations");
  }

  @Test
  void theQueriesOfSeveralCollectionsAreNeverMixed() throws IOException {
    String users = logged("command", "shop.users", "{find: 'users'}");
    assertThat(read(null, FIND, logged("command", "config.chunks", "{find: 'chunks'}"))).hasSize(1);
    assertThatThrownBy(() -> read(null, FIND, users))
        .hasMessageContainingAll("name one", "shop.orders, shop.users");
    assertThatThrownBy(() -> read(ORDERS, users))
        .hasMessageEndingWith("no query for shop.orders; it has queries on shop.users");
  }

  @Test
  void aSampledQueryDecidesBetweenTwoEvenKeys() throws IOException {
    var random = new Random(2);
    Path documents =
        Files.write(
            directory.resolve("documents"),
            Stream.generate(() -> "{sku: %d, k: %d}".formatted(random.nextInt(), random.nextInt()))
                .limit(2000)
                .toList());
    Path sampled =
        Files.writeString(
            directory.resolve("sampled"),
            "{ns: 'shop.orders', cmdName: 'aggregate', cmd: {filter: {k: 42}, collation: {}}}");
    assertThat(
            Cli.run(
                    "review",
                    ORDERS,
                    "--documents=" + documents,
                    "--queries=" + sampled,
                    "--shards=4",
                    "--key={sku: 1}",
                    "--key={k: 1}",
                    "--format=json")
                .json()
                .path("recommended"))
        .hasToString("{\"k\":1}");
  }

  @Test
  void aWrappedLogAndQueryStatsAreNamed() {
    assertThatThrownBy(() -> read(ORDERS, "{log: '{}\\n', stream: 'stdout', time: '2026-09-21'}"))
        .hasMessageContainingAll("Docker's json-file log", "docker logs");
    assertThatThrownBy(() -> read(ORDERS, "{key: {queryShape: {filter: {k: {$eq: '?number'}}}}}"))
        .hasMessageContainingAll("$queryStats", "system.profile");
  }

  private List<Query> read(String namespace, String... lines) throws IOException {
    return QueryFile.read(
            Files.write(directory.resolve("queries"), List.of(lines)), namespace, notes::add)
        .queries();
  }

  private static Query query(String filter, WriteKind kind, int count) {
    return Query.of(BsonDocument.parse(filter), null, kind != null, kind, count);
  }

  private static String logged(String type, String namespace, String command) {
    return """
    {"t":{"$date":"2026-09-21T14:13:20.938+00:00"},"s":"I",  "c":"COMMAND",  "id":51803,   \
    "ctx":"conn7","msg":"Slow query","attr":{"type":"%s","ns":"%s","command":%s}}\
    """
        .formatted(type, namespace, command);
  }
}
