package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewCommandTest {
  private static final Path DATA = Cli.ROOT.resolve("testdata");

  @TempDir Path directory;
  private final Random random = new Random(4);

  @Test
  void theRetailDataAgreesWithAnalyzeShardKeyExceptWhereTiesFoolIt() throws IOException {
    List<JsonNode> truths =
        Files.readAllLines(DATA.resolve("retail-analyze-shard-key.jsonl")).stream()
            .map(Cli::parse)
            .toList();
    JsonNode keys =
        review(
                List.of("--documents", DATA.resolve("online-retail.jsonl.gz"), "--shards=4"),
                truths.stream().map(truth -> truth.path("key").toString()).toArray(String[]::new))
            .path("keys");

    assertThat(keys.findValuesAsText("origin"))
        .filteredOn("candidate"::equals)
        .hasSameSizeAs(truths);
    for (int i = 0; i < truths.size(); i++) {
      JsonNode truth = truths.get(i);
      JsonNode key = keys.get(i);
      assertThat(key.path("distinctValues").asDouble())
          .isCloseTo(truth.path("numDistinctValues").asDouble(), withinPercentage(2));
      assertThat(key.at("/topValues/0/value")).isEqualTo(truth.at("/mostCommonValues/0/value"));
      assertThat(key.at("/topValues/0/share").asDouble())
          .isCloseTo(
              truth.at("/mostCommonValues/0/frequency").asDouble()
                  / truth.path("numDocsTotal").asDouble(),
              within(0.005));
      boolean rising =
          truth.at("/monotonicity/type").asText().equals("monotonic")
              && !truth.path("key").has("country");
      assertThat(key.path("direction").asText())
          .as(key.path("key").toString())
          .isEqualTo(rising ? "rising" : "none");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.orders", "shop.users", "shop.audit"})
  void queriesReachTheShardsThatMongosNamed(String namespace) throws IOException {
    Path mixed = DATA.resolve("mixed");
    JsonNode queries =
        review(
                List.of(
                    namespace,
                    "--events",
                    mixed.resolve("events.jsonl.gz"),
                    "--routing",
                    mixed.resolve("routing.jsonl"),
                    "--queries",
                    mixed.resolve("targeting.jsonl")))
            .at("/keys/0/queries");
    List<JsonNode> truths =
        Files.readAllLines(mixed.resolve("targeting.jsonl")).stream()
            .map(Cli::parse)
            .filter(truth -> truth.path("ns").asText().equals(namespace))
            .toList();
    Function<JsonNode, String> reach = query -> query.path("filter") + " " + query.path("shards");
    assertThat(queries.valueStream().map(reach))
        .isNotEmpty()
        .containsExactlyElementsOf(truths.stream().map(reach).toList());
  }

  @Test
  void ordersReadByCustomerWantCustomerThenOrder() throws IOException {
    Path orders =
        export(
            i ->
                new Document("customerId", random.nextInt(10) < 7 ? 500 : random.nextInt(1000))
                    .append("orderId", random.nextInt())
                    .append("status", "s" + random.nextInt(5))
                    .append("createdAt", new Date(1000L * i)));
    Path queries =
        write(
            "queries",
            "{filter: {customerId: 500}, count: 600}\n"
                + "{filter: {customerId: 7}, count: 300}\n"
                + "{filter: {orderId: 1}, count: 100}");
    JsonNode review =
        review(
            List.of("--documents", orders, "--shards=4", "--queries", queries),
            "{status: 1}",
            "{createdAt: 1}",
            "{customerId: 1}",
            "{orderId: 1}",
            "{customerId: 1, orderId: 1}");

    assertThat(review.at("/keys/0/findings").toString()).contains("low_cardinality");
    assertThat(Stream.of(1, 2, 3, 4).map(i -> review.at("/keys/" + i + "/findings").toString()))
        .containsExactly("[\"monotonic_key\"]", "[\"hot_key\"]", "[]", "[]");
    assertThat(review.path("reasons").toString())
        .contains("{orderId: 1} sends the main query to every shard");
    assertThat(review.path("recommended")).hasToString("{\"customerId\":1,\"orderId\":1}");
    assertThat(review.path("basis").asText()).contains("their ObjectId _id");
  }

  @Test
  void aBigTenantWantsAHashedIdAfterTheTenant() throws IOException {
    Path events =
        export(
            i ->
                new Document("tenantId", random.nextInt(10) < 6 ? 50 : random.nextInt(200))
                    .append("createdAt", new Date(1000L * i)));
    JsonNode review =
        review(
            List.of(
                "--documents",
                events,
                "--shards=4",
                "--queries",
                write("queries", "{filter: {tenantId: 3}}")),
            "{_id: 'hashed'}",
            "{tenantId: \"hashed\"}",
            "{tenantId: 1, createdAt: 1}",
            "{\"tenantId\": 1.0, _id: “hashed”}");

    double[] busiest =
        review
            .path("keys")
            .valueStream()
            .mapToDouble(key -> key.path("busiestShardShare").asDouble())
            .toArray();
    assertThat(List.of(busiest[0], busiest[3])).allMatch(share -> share <= 0.275);
    assertThat(List.of(busiest[1], busiest[2])).allMatch(share -> share >= 0.58);
    assertThat(review.at("/keys/0/queries/0/targeting").asText()).isEqualTo("all");
    assertThat(review.at("/keys/2/findings")).hasToString("[\"monotonic_key\"]");
    assertThat(review.path("recommended")).hasToString("{\"tenantId\":1,\"_id\":\"hashed\"}");
  }

  @Test
  void orderByBeatsTheFilesOrderAndAnArrayReadsLikeLines() throws IOException {
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, 1000).boxed().toList());
    Collections.shuffle(numbers, random);
    Path array =
        write(
            "array",
            numbers.stream()
                .map(n -> "{\"n\": " + -n + ", \"at\": " + n + "}")
                .collect(Collectors.joining(",\n", "[", "]")));
    assertThat(
            review(List.of("--documents", array, "--shards=2"), "{n: 1}")
                .at("/keys/0/direction")
                .asText())
        .isEqualTo("none");
    assertThat(
            review(List.of("--documents", array, "--shards=2", "--order-by=at"), "{n: 1}")
                .at("/keys/0/direction")
                .asText())
        .isEqualTo("falling");
  }

  @Test
  void oneArrayOrFractionBlocksAKey() throws IOException {
    Path documents =
        export(
            i ->
                new Document(
                        "tags",
                        i == 17
                            ? List.of(new Document("a", 1))
                            : new Document("a", random.nextInt()))
                    .append("price", random.nextInt() + (i == 99 ? 0.5 : 0)));
    JsonNode review =
        review(
            List.of("--documents", documents, "--shards=4"),
            "{'tags.a': 1}",
            "{price: 'hashed'}",
            "{price: 1}");
    assertThat(review.path("reasons").toString())
        .contains("check on arrays", "check on floats under a hash");
    assertThat(review.path("recommended")).hasToString("{\"price\":1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {a: 'hashed', b: 'hashed'} | at most one as "hashed"
          {a: -1}                    | give each field as 1
          a                          | write it like
          {'$a': 1}                  | start with $
          {A: 1}                     | no document has the field 'A'
          """)
  void aKeyThatCannotWorkIsRefused(String key, String message) throws IOException {
    assertThat(
            Cli.run(
                    "review",
                    "--documents",
                    write("few", "{a: 1, b: 2}"),
                    "--shards=2",
                    "--key",
                    key)
                .refusal(2))
        .contains(message);
  }

  @Test
  void aFewDocumentsGiveNoVerdict() throws IOException {
    JsonNode review =
        review(List.of("--documents", write("few", "{a: 1}"), "--shards=2"), "{a: 1}");
    assertThat(review.path("verdict").asText()).isEqualTo("too_little_data");
    assertThat(review.path("recommended").isNull()).isTrue();
  }

  @Test
  void usersTextStaysTextInEveryForm() throws IOException {
    Path documents =
        export(i -> new Document("<b>|k", "<img src=x> *[a](//b)* `\n" + random.nextInt()));
    Function<String, String> rendered =
        format ->
            Cli.run(
                    "review",
                    "a.<i>\"",
                    "--documents",
                    documents,
                    "--shards=3",
                    "--key",
                    "{'<b>|k': 1}",
                    "--format",
                    format)
                .out();

    assertThat(rendered.apply("html"))
        .contains("&lt;img src=x&gt; *[a](//b)* `\\u000a", "<td>{\"&lt;b&gt;|k\": 1} ✓</td>")
        .doesNotContain("<img", "<i>", "<b>", "<a ", "<script");
    assertThat(rendered.apply("markdown")).contains("const ns = \"a.<i>\\\"\";", "\\<img src=x\\>");
  }

  private static JsonNode review(List<Object> args, String... keys) {
    return Cli.run(
            Stream.of(
                    Stream.<Object>of("review", "--format=json"),
                    args.stream(),
                    Stream.of(keys).map(key -> "--key=" + key))
                .flatMap(part -> part)
                .toArray())
        .json();
  }

  private Path export(IntFunction<Document> document) throws IOException {
    return Files.write(
        directory.resolve("export"),
        IntStream.range(0, 12_000)
            .mapToObj(
                i -> document.apply(i).append("_id", new ObjectId("%024x".formatted(i))).toJson())
            .toList());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
