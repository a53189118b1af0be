package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.model.mongo.key.BsonBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A review uses all that each kind of file holds. */
class ReviewSourcesTest {
  private static final String LOG_LINE =
      "{\"t\":{\"$date\":\"2026-09-21T14:13:20.000Z\"},\"s\":\"I\",\"ctx\":\"c\",\"msg\":\"%s\",\"attr\":%s}\n";

  @TempDir Path directory;
  private final Random random = new Random(2);

  @ParameterizedTest
  @ValueSource(strings = {"", ".gz"})
  void aDumpsMetadataGivesItsUniqueIndexesAndItsPreludeTheVersion(String zipped)
      throws IOException {
    var bson = new ByteArrayOutputStream();
    users().forEach(user -> bson.writeBytes(BsonBytes.of(user.toBsonDocument())));
    Path dump = write("app/users.bson" + zipped, bson.toByteArray());
    write(
        "app/users.metadata.json" + zipped,
        "{\"indexes\": [{\"key\": {\"login\": {\"$numberInt\": \"1\"}}, \"unique\": true}]}"
            .getBytes(UTF_8));
    write("prelude.json" + zipped, "{\"ServerVersion\": \"7.0.9\"}".getBytes(UTF_8));
    JsonNode review = review("--documents", dump, "--shards=4", "--key={org: 1}");

    assertThat(review.path("recommended").propertyStream())
        .extracting(Map.Entry::getKey)
        .containsExactly("login");
    assertThat(review.at("/keys/0/tradeOff").asText()).contains("The unique index on login");
    assertThat(review.at("/plan/risks").toString()).contains("On MongoDB 7.0.9");
  }

  @ParameterizedTest
  @CsvSource({"8.0.4,,true", "7.0.9,,false", ",,false", ",8.0,true", "8.0.4,6.0,false"})
  void aWriteThatFailsOnlyOnOldServersGoesByTheLogOrTheOption(
      String logged, String given, boolean works) throws IOException {
    String log =
        (logged == null
                ? ""
                : LOG_LINE.formatted("Build Info", "{buildInfo: {version: '" + logged + "'}}"))
            + LOG_LINE
                .formatted(
                    "Slow query",
                    "{type: 'command', ns: 'a.users', command: {find: 'users', filter: {org: 1}}}")
                .repeat(99)
            + LOG_LINE.formatted(
                "Slow query",
                "{type: 'update', ns: 'a.users', command: {q: {login: 'a'}, u: {$set: {x: 1}}}}");
    JsonNode review =
        review(
            "--documents",
            export(),
            "--shards=4",
            "--key={org: 1}",
            "--queries",
            write("mongod.log", log.getBytes(UTF_8)),
            given == null ? "--field=org" : "--server-version=" + given);

    assertThat(review.path("recommended").has("org")).isEqualTo(works);
    assertThat(review.path("reasons").toString().contains("--server-version"))
        .isEqualTo(logged == null && given == null);
  }

  @Test
  void aSortInALogIsRead() throws IOException {
    String log =
        LOG_LINE.formatted(
            "Slow query",
            "{type: 'command', ns: 'a.users', command: {aggregate: 'users', pipeline: [{$sort:"
                + " {org: -1}}, {$limit: 5}]}}");

    assertThat(
            review(
                    "--documents",
                    export(),
                    "--shards=4",
                    "--queries",
                    write("mongod.log", log.getBytes(UTF_8)))
                .path("recommended"))
        .hasToString("{\"org\":1}");
  }

  @Test
  void wholeChangeEventsShowEveryField() throws IOException {
    Path hot = Cli.ROOT.resolve("testdata/keys/soft-delete-flag");
    JsonNode review =
        review(
            "app.devices",
            "--events",
            hot.resolve("events.jsonl.gz"),
            "--routing",
            hot.resolve("routing.jsonl"),
            "--queries",
            hot.resolve("queries.jsonl"));

    assertThat(review.path("summary").asText())
        .isEqualTo("Refine the key to {tenant: 1, serial: \"hashed\"}.");
    assertThat(review.at("/plan/steps").findValuesAsText("kind")).contains("move_range");
    assertThat(review.path("keys").toString()).doesNotContain("\"key\":{\"isDeleted");
  }

  @Test
  void theManualsScenarioGivesAKeyAPreSplitAndTheSizeAtWhichAValueJams() throws IOException {
    Path scenario = Cli.ROOT.resolve("docs/examples/invoices.yaml");
    JsonNode review = review("billing.invoices", "--scenario", scenario, "--key={tenant: 1}");

    assertThat(Files.readString(Cli.ROOT.resolve("docs/files.md")))
        .contains(Files.readString(scenario));
    assertThat(review.path("summary").asText()).isEqualTo("Shard on {tenant: 1, _id: \"hashed\"}.");
    assertThat(review.at("/keys/1/owners")).hasSize(4);
    // The large tenant has 25 of every 55 inserts.
    assertThat(review.at("/keys/0/movableUntilBytes").asDouble())
        .isCloseTo((256 << 20) * 55.0 / 25, withinPercentage(3));
    assertThat(review.path("basis").asText()).endsWith("1.4 TB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                                                | s.yaml is not valid near line 1: it must hold lines of the form
          {shards: 4, duration: 1d, collections: [{name: a.c}]}                                             | has no collection a.b; it has [a.c]
          {shards: 4, collections: [{name: a.b, writes: [{rate: 1}]}]}                                      | give it a duration
          {duration: 1d, collections: [{name: a.b, writes: [{rate: 1}]}]}                                   | --shards is from 2
          {shards: 4, duration: 1d, collections: [{name: a.b, writes: [{fields: {k: date}}]}]}              | needs a rate
          {shards: 4, duration: 1d, collections: [{name: a.b, writes: [{rate: 1, fields: {k: between 5}}]}]} | gives no values for k
          {shards: 4, duration: 1d, colections: []}                                                         | : 'colections' is none of [addShardAt, collections,
          {collections: [{name: a.b, writes: [{rate: 1, episodes: [{lasts: 30m}]}]}]}                       | is not valid near line 1: an episode
          {shards: four}                                                                                    | : 'shards' must hold a number without a unit
          {shards: 4, collections: {name: a.b}}                                                             | : 'collections' must hold a list
          {collections: [{name: a.b, writes: [{rate: 1, operation: upsert}]}]}                              | : 'operation' must hold one of [insert,
          {shards: 4, collections: [{name: a.b}                                                             | not valid YAML near line 1; indent with spaces
          """)
  void aScenarioThatCannotWorkIsRefused(String yaml, String message) throws IOException {
    assertThat(
            Cli.run("review", "a.b", "--scenario", write("s.yaml", yaml.getBytes(UTF_8)))
                .refusal(2))
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {logn: 1}                      | The nearest known field is 'login'
          {_id: ObjectId("x")}           | is not a shard key
          {org: 99999999999999999999999} | is not a shard key
          {org: ISODate("x")}            | is not a shard key
          {org: UUID("x")}               | is not a shard key
          """)
  void aMistypedKeyIsRefusedInWords(String key, String message) throws IOException {
    assertThat(Cli.run("review", "--documents", export(), "--shards=2", "--key", key).refusal(2))
        .contains(message);
  }

  @Test
  void aMistypedFieldIsRefusedToo() throws IOException {
    assertThat(Cli.run("review", "--documents", export(), "--shards=2", "--field=Org").refusal(2))
        .contains("no document has the field 'Org'", "'org'");
  }

  private Stream<Document> users() {
    return IntStream.range(0, 600)
        .mapToObj(
            i ->
                new Document("_id", new ObjectId("%024x".formatted(i)))
                    .append("org", random.nextInt(100_000))
                    .append("login", "u" + random.nextLong()));
  }

  private Path export() throws IOException {
    return Files.write(directory.resolve("users.json"), users().map(Document::toJson).toList());
  }

  private Path write(String name, byte[] bytes) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
      out.write(bytes);
    }
    return file;
  }

  private static JsonNode review(Object... args) {
    return Cli.run(Stream.concat(Stream.of("review", "--format=json"), Stream.of(args)).toArray())
        .json();
  }
}
