package io.shardwatch.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Figures;
import io.shardwatch.model.mongo.key.RelaxedJson;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a review into a document.
 *
 * @param review in its public JSON, which is also how saved reviews are kept
 */
public record ReviewText(JsonNode review, Document page) {
  private static final int MAX_SHARDS_LISTED = 8;
  private static final int MAX_QUERIES_LISTED = 8;
  static final List<String> SPREADS = List.of("single", "some", "all");

  /** The verdict with its evidence. */
  Document verdict() {
    page.heading(2, "Verdict").callout(review.path("summary").asText());
    blockersOf(review).ifPresent(page::warning);
    return page.list(texts(review.path("reasons")))
        .paragraph("This rests on " + review.path("basis").asText() + '.');
  }

  /** What it takes to carry the verdict out, and the tables of keys. */
  Document details() {
    JsonNode migration = review.path("migration");
    List<String> script = migration.path("commands").asText().lines().toList();
    if (review.has("change")) {
      new ChangeText(review.path("change"), page).write(script);
    }
    if (!keys().isEmpty()) {
      sideBySide();
      queries();
      checks();
      // Beside a plan's own ranges, other bounds would be taken for those.
      recommended()
          .filter(key -> !review.has("change") && !key.path("owners").isEmpty())
          .ifPresent(this::splitPoints);
    }
    // A plan without steps has only notes, and so has a review that an earlier release saved.
    if (!review.has("change") && !migration.path("notes").isEmpty()) {
      page.heading(2, "Migration").list(texts(migration.path("notes"))).code(script);
    }
    return page;
  }

  /** Why the review's plan must wait, if it must. */
  public static Optional<String> blockersOf(JsonNode review) {
    List<String> blockers = texts(review.at("/change/blockers"));
    return blockers.isEmpty()
        ? Optional.empty()
        : Optional.of("Do not run this yet. " + String.join(" ", blockers));
  }

  private void sideBySide() {
    page.heading(2, "Keys side by side")
        .table(
            List.of(
                "Key",
                "Values",
                "Top value",
                "Direction",
                "Writes by shard",
                "Bytes by shard",
                "Largest value",
                "Writes seen",
                "Would raise"),
            keys().stream().map(this::row))
        .paragraph(
            "Shares are percentages of the later writes on %s: for the current key as its ranges are placed, and for the others under the best split of the earlier writes. The chunk size is %s, and a value of twice that cannot move."
                .formatted(
                    String.join(", ", texts(review.path("shards"))),
                    Figures.bytes(review.path("chunkSizeBytes").asDouble())))
        .list(
            keys().stream()
                .map(key -> key.path("tradeOff").asText())
                .filter(
                    sentence ->
                        !sentence.isEmpty() && !texts(review.path("reasons")).contains(sentence))
                .toList());
  }

  private List<String> row(JsonNode key) {
    double largest = key.path("largestValueBytes").asDouble();
    return List.of(
        name(key),
        key.path("distinctValues").isNull()
            ? "not seen"
            : (key.path("estimated").asBoolean() ? "about " : "")
                + Figures.count(key.path("distinctValues").asDouble()),
        key.path("topValues").isEmpty()
            ? "not seen"
            : Figures.percent(key.at("/topValues/0/share").asDouble()),
        key.path("direction").asText(),
        shares(key.path("writeShares")),
        shares(key.path("byteShares")),
        largest == 0 ? "small" : Figures.bytes(largest) + whichValue(key.path("largestValue")),
        Figures.percent(key.path("coverage").asDouble()),
        alertsOf(key).isEmpty() ? "nothing" : String.join(", ", alertsOf(key)));
  }

  /** Those that it would raise, and those that fire for it. */
  static List<String> alertsOf(JsonNode key) {
    List<String> firing = texts(key.path("firing"));
    return Stream.concat(
            firing.stream().map(kind -> kind + " (firing)"),
            texts(key.path("findings")).stream().filter(kind -> !firing.contains(kind)))
        .toList();
  }

  private static String whichValue(JsonNode largest) {
    double margin = largest.path("marginBytes").asDouble();
    return largest.isMissingNode()
        ? ""
        : (margin == 0 ? "" : " ± " + Figures.bytes(margin))
            + ": "
            + shell(largest.path("value"))
            + (largest.has("shard") ? " on " + largest.path("shard").asText() : "");
  }

  private void queries() {
    page.heading(2, "Queries");
    JsonNode queries = keys().get(0).path("queries");
    if (queries.isEmpty()) {
      page.paragraph("None are known, so this was not checked.");
      return;
    }
    page.table(
        List.of("Key", "One shard", "Some", "All"),
        keys().stream()
            .map(
                key ->
                    Stream.concat(
                            Stream.of(name(key)),
                            SPREADS.stream().map(spread -> Figures.percent(shareOf(key, spread))))
                        .toList()));
    List<JsonNode> compared =
        Stream.concat(Stream.of(keys().get(0)), recommended().stream()).distinct().toList();
    double[] counts = queries.valueStream().mapToDouble(ReviewText::count).toArray();
    page.paragraph("Weighted by how often they run. The most frequent:")
        .table(
            Stream.concat(Stream.of("Filter", "Count"), compared.stream().map(this::name)).toList(),
            IntStream.range(0, queries.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -counts[i]))
                .limit(MAX_QUERIES_LISTED)
                .map(
                    i ->
                        Stream.concat(
                                Stream.of(
                                    shell(queries.path(i).path("filter")),
                                    Figures.count(counts[i])),
                                compared.stream()
                                    .map(
                                        key ->
                                            key.path("queries").path(i).path("targeting").asText()))
                            .toList()));
  }

  private void checks() {
    JsonNode main = recommended().orElse(keys().get(0));
    page.heading(2, "Checks")
        .table(
            List.of(shell(main.path("key")), "Result", "Detail"),
            main.path("checks")
                .valueStream()
                .map(
                    check ->
                        List.of(
                            check.path("name").asText(),
                            check.path("result").asText().replace('_', ' '),
                            check.path("detail").asText())));
    page.list(
        keys().stream()
            .filter(key -> !key.equals(main))
            .flatMap(
                key -> blocksOf(key).map(why -> shell(key.path("key")) + " is blocked. " + why))
            .toList());
  }

  static Stream<String> blocksOf(JsonNode key) {
    return key.path("checks")
        .valueStream()
        .filter(check -> check.path("result").asText().equals("blocks"))
        .map(check -> check.path("detail").asText());
  }

  private void splitPoints(JsonNode key) {
    List<String> owners = texts(key.path("owners"));
    page.heading(2, "Pre-split points")
        .paragraph(
            "They balance this collection's writes under "
                + shell(key.path("key"))
                + ", as for loading it afresh. A hashed field is given by its hash.")
        .table(
            List.of("From", "Shard"),
            IntStream.range(0, owners.size())
                .mapToObj(
                    i ->
                        List.of(
                            i == 0 ? "MinKey" : shell(key.path("splitPoints").path(i - 1)),
                            owners.get(i))));
  }

  private List<JsonNode> keys() {
    return review.path("keys").valueStream().toList();
  }

  private Optional<JsonNode> recommended() {
    return keys().stream().filter(key -> isRecommended(key, review)).findFirst();
  }

  /** As text, since the order of a key's fields matters. */
  static boolean isRecommended(JsonNode key, JsonNode review) {
    return key.path("key").toString().equals(review.path("recommended").toString());
  }

  private String name(JsonNode key) {
    return shell(key.path("key"))
        + (key.path("origin").asText().equals("current") ? " (current)" : "")
        + (isRecommended(key, review) ? " ✓" : "");
  }

  static double shareOf(JsonNode key, String spread) {
    double all = key.path("queries").valueStream().mapToDouble(ReviewText::count).sum();
    return all == 0
        ? 0
        : key.path("queries")
                .valueStream()
                .filter(query -> query.path("targeting").asText().equals(spread))
                .mapToDouble(ReviewText::count)
                .sum()
            / all;
  }

  private static double count(JsonNode query) {
    return query.path("count").asDouble();
  }

  private static String shares(JsonNode byShard) {
    List<Double> shares = byShard.valueStream().map(JsonNode::asDouble).toList();
    if (shares.isEmpty()) {
      return "unknown";
    }
    return shares.size() > MAX_SHARDS_LISTED
        ? Figures.percent(Collections.min(shares))
            + " to "
            + Figures.percent(Collections.max(shares))
        : shares.stream().map(share -> Figures.count(100 * share)).collect(Collectors.joining("/"));
  }

  static String shell(JsonNode document) {
    return ShellSyntax.of(RelaxedJson.parse(document));
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
