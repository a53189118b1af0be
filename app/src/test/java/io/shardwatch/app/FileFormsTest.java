package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.files.DocumentFile;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.model.mongo.key.BsonBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormsTest {
  private static final Path EVENTS = Cli.ROOT.resolve("testdata/mixed/events.jsonl.gz");
  private static final Path ROUTING = Cli.ROOT.resolve("testdata/mixed/routing.jsonl");

  @TempDir Path directory;

  /** As from mongodump or kcat, from the console consumer, and from that with heartbeats. */
  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "\nnull\n"})
  void bsonOfEveryLengthIsReadWhateverStandsBetweenTheDocuments(String between) throws IOException {
    List<BsonDocument> documents =
        IntStream.range(0, 600)
            .mapToObj(length -> new BsonDocument("_id", new BsonString("\n".repeat(length))))
            .toList();
    assertThat(documentsIn(write("dump", bson(documents, between)))).isEqualTo(documents);
  }

  @Test
  void aDumpOfABsonTopicReplaysLikeItsJson() throws IOException {
    byte[] dump = bson(documentsIn(EVENTS), "\n");
    JsonNode expected = replay(EVENTS, ROUTING).json();
    assertThat(replay(write("dump.txt", dump), ROUTING).json()).isEqualTo(expected);

    JsonNode cut = replay(write("cut", Arrays.copyOf(dump, dump.length - 9)), ROUTING).json();
    assertThat(cut.at("/events/read")).isEqualTo(expected.at("/events/read"));
    assertThat(cut.path("rejectedLines")).singleElement().asString().contains("cut off");
  }

  @Test
  void aCompressedFileWithoutItsEndLosesNoEvent() throws IOException {
    byte[] whole = Files.readAllBytes(EVENTS);
    assertThat(
            replay(write("cut.gz", Arrays.copyOf(whole, whole.length - 8)), ROUTING)
                .json()
                .path("writes"))
        .isEqualTo(replay(EVENTS, ROUTING).json().path("writes"));
  }

  @Test
  void aDumpOfTheConfigDatabaseRoutesLikeItsSnapshot() throws IOException {
    BsonDocument snapshot = documentsIn(ROUTING).stream().reduce((a, b) -> b).orElseThrow();
    assertThat(replay(EVENTS, directory).refusal(2)).contains("no shards.bson", "dump/config");
    for (String name : List.of("shards", "databases", "collections", "chunks")) {
      try (var zip =
          new GZIPOutputStream(Files.newOutputStream(directory.resolve(name + ".bson.gz")))) {
        zip.write(bson(snapshot.getArray(name).stream().map(BsonValue::asDocument).toList(), ""));
      }
    }
    assertThat(replay(EVENTS, directory).json().path("writes"))
        .isNotEmpty()
        .isEqualTo(
            replay(EVENTS, write("one", snapshot.toJson().getBytes(UTF_8))).json().path("writes"));
  }

  @Test
  void anOldExportKeepsItsDatesAndTextThatLooksLikeSyntax() throws IOException {
    String export =
        """
        {"at": {"$date": "2026-09-21T00:00:00.000+0200"}, "note": "{\\"$date\\": \\"2026-09-21T00:00:00+0200\\"}"}
        [{a: '}"', b: /["{]\\//}, {}]
        """;
    assertThat(documentsIn(write("export", export.getBytes(UTF_8))))
        .containsExactly(
            BsonDocument.parse(
                "{at: ISODate('2026-09-20T22:00:00Z'), note: '{\"$date\":"
                    + " \"2026-09-21T00:00:00+0200\"}'}"),
            BsonDocument.parse("{a: '}\"', b: /[\"{]\\//}"),
            new BsonDocument());
  }

  static Stream<Arguments> formsOfAnyFile() {
    return Stream.of(
        Arguments.of("_id,customer\nObjectId(6ab13b8091b7584a2265b1f5),secret\n", "CSV"),
        Arguments.of("name;customer\r\nsecret;2\r\n", "CSV"),
        Arguments.of("shardingVersion\n{ _id: 1 }\n---\nshards\n", "sh.status()"),
        Arguments.of("{ _id: 'secret', clusterTime: Timestamp({ t: 1, i: 1 }) }", "mongosh"),
        Arguments.of("[\n  {\n    _id: Long('7'),\n    a: 'secret'\n  }\n]", "mongosh"),
        Arguments.of("2019-05-01T15:16:17.180+0000 I  COMMAND  [conn1] secret", "before 4.4"),
        Arguments.of("m\u00e2\u0099\u0081secret", "without --archive"),
        Arguments.of("\u001f\u008b\u0008secret", "gzip"),
        Arguments.of("PK\u0003\u0004secret", "zip"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("formsOfAnyFile")
  void aFormThatCannotBeUsedIsNamedAndNotQuoted(String content, String name) throws IOException {
    Path file = write("file", content.getBytes(ISO_8859_1));
    assertThat(List.of(replay(file, ROUTING), review(file)))
        .allSatisfy(run -> assertThat(run.refusal(2)).contains(name).doesNotContain("secret"));
  }

  static Stream<Arguments> formsOfEvents() {
    return Stream.of(
        Arguments.of("{\"clusterTime\": {\"$timestamp\": \"76879914598\"}}", "EJSON.stringify"),
        Arguments.of("{\n  \"operationType\": \"insert\"\n}", "jq -c"),
        Arguments.of("[{\"operationType\": \"insert\"}]", "jq -c"),
        Arguments.of("{op: 'i', ns: 'a.b', ts: Timestamp(1, 1), o: {}}", "oplog entry"),
        Arguments.of("{op: 'c', after: '{}', source: {}, ts_ms: 1}", "Debezium"),
        Arguments.of("Offset:0\t\u0020\0\0\0\u0002operationType\0", "only the values"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("formsOfEvents")
  void whatIsNoChangeEventIsNamed(String content, String name) throws IOException {
    assertThat(replay(write("file", content.getBytes(UTF_8)), ROUTING).refusal(2)).contains(name);
  }

  @Test
  void aDamagedDocumentIsLocatedAndNotQuoted() throws IOException {
    assertThat(review(write("json", "{a: 1}\n\n{a: secret}".getBytes(UTF_8))).refusal(2))
        .contains("document 2", "line 3")
        .doesNotContain("secret");
    assertThat(review(write("array", "[{a: 1},".getBytes(UTF_8))).refusal(2))
        .contains("ends before its array");
    byte[] dump = bson(List.of(BsonDocument.parse("{a: 1}"), BsonDocument.parse("{a: 2}")), "");
    assertThat(review(write("cut", Arrays.copyOf(dump, dump.length - 1))).refusal(2))
        .contains("document 2: the BSON is cut off");
  }

  private static byte[] bson(List<BsonDocument> documents, String between) {
    var bytes = new ByteArrayOutputStream();
    for (BsonDocument document : documents) {
      bytes.writeBytes(between.getBytes(UTF_8));
      bytes.writeBytes(BsonBytes.of(document));
    }
    bytes.writeBytes(between.getBytes(UTF_8));
    return bytes.toByteArray();
  }

  private static List<BsonDocument> documentsIn(Path file) {
    List<BsonDocument> documents = new ArrayList<>();
    DocumentFile.read(file, documents::add);
    return documents;
  }

  private static Cli replay(Path events, Path routing) {
    return Cli.run("replay", events, "--routing", routing, "--format=json");
  }

  private static Cli review(Path documents) {
    return Cli.run("review", "--documents", documents, "--shards=2", "--key={a: 1}");
  }

  private Path write(String name, byte[] content) throws IOException {
    return Files.write(directory.resolve(name), content);
  }
}
