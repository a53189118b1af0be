package io.shardwatch.app.pages;

import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.key.ShellSyntax;
import io.shardwatch.model.review.Review;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a review's six parts into a document. */
public record ReviewText(Review review, Markdown page) {
  private static final int MAX_SHARDS_LISTED = 8;
  private static final int MAX_QUERIES_LISTED = 8;

  public Markdown write() {
    page.heading(2, "Verdict")
        .callout(review.decision().headline())
        .list(review.decision().reasons())
        .paragraph("This rests on " + review.basis() + '.');
    if (review.keys().isEmpty()) {
      return page;
    }
    keys();
    queries();
    checks();
    recommended().ifPresent(this::splitPoints);
    if (!review.migration().commands().isEmpty()) {
      page.heading(2, "Migration")
          .list(review.migration().notes())
          .code(review.migration().commands());
    }
    return page;
  }

  private void keys() {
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
            review.keys().stream()
                .map(
                    key ->
                        List.of(
                            name(key),
                            (key.estimated() ? "about " : "")
                                + Figures.count((double) key.distinctValues()),
                            Figures.percent(key.topValues().get(0).share()),
                            Labels.of(key.direction()),
                            shares(key.prediction().writeShares()),
                            shares(key.prediction().byteShares()),
                            key.largestValueBytes() == 0
                                ? "small"
                                : Figures.bytes(key.largestValueBytes()),
                            Figures.percent(key.coverage()),
                            key.findings().isEmpty()
                                ? "nothing"
                                : key.findings().stream()
                                    .map(Labels::of)
                                    .collect(Collectors.joining(", ")))))
        .paragraph(
            "Shares are percentages of the later writes, under the best split of the earlier ones, on %s. The chunk size is %s, and a value of twice that cannot move."
                .formatted(
                    String.join(", ", review.shards()),
                    Figures.bytes((double) review.chunkSizeBytes())));
  }

  private void queries() {
    page.heading(2, "Queries");
    if (review.queries().isEmpty()) {
      page.paragraph("None are known, so this was not checked.");
      return;
    }
    page.table(
        List.of("Key", "One shard", "Some", "All"),
        review.keys().stream()
            .map(
                key ->
                    Stream.concat(
                            Stream.of(name(key)),
                            Stream.of(Review.Spread.values())
                                .map(
                                    spread ->
                                        Figures.percent(
                                            Review.shareOf(
                                                review.queries(),
                                                key.queries(),
                                                reach -> reach.spread() == spread))))
                        .toList()));
    List<Review.Key> compared =
        Stream.concat(Stream.of(review.keys().get(0)), recommended().stream()).distinct().toList();
    page.paragraph("Weighted by how often they run. The most frequent:")
        .table(
            Stream.concat(Stream.of("Filter", "Count"), compared.stream().map(this::name)).toList(),
            IntStream.range(0, review.queries().size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -review.queries().get(i).count()))
                .limit(MAX_QUERIES_LISTED)
                .map(
                    i ->
                        Stream.concat(
                                Stream.of(
                                    ShellSyntax.of(review.queries().get(i).parsed()),
                                    Figures.count(review.queries().get(i).count())),
                                compared.stream()
                                    .map(key -> Labels.of(key.queries().get(i).spread())))
                            .toList()));
  }

  private void checks() {
    Review.Key main = recommended().orElse(review.keys().get(0));
    page.heading(2, "Checks")
        .table(
            List.of(main.pattern().toString(), "Result", "Detail"),
            main.checks().stream()
                .map(
                    check ->
                        List.of(
                            check.name(),
                            Labels.of(check.result()).replace('_', ' '),
                            check.detail())));
    page.list(
        review.keys().stream()
            .filter(key -> !key.equals(main))
            .flatMap(
                key ->
                    key.checks().stream()
                        .filter(check -> check.result() == Review.Result.BLOCKS)
                        .map(check -> key.pattern() + " is blocked. " + check.detail()))
            .toList());
  }

  private void splitPoints(Review.Key key) {
    Review.Prediction plan = key.prediction();
    page.heading(2, "Pre-split points")
        .paragraph(
            "They balance the writes under "
                + key.pattern()
                + ". A hashed field is given by its hash.")
        .table(
            List.of("From", "Shard"),
            IntStream.range(0, plan.owners().size())
                .mapToObj(
                    i ->
                        List.of(
                            i == 0
                                ? "MinKey"
                                : key.pattern().describe(plan.splitPoints().get(i - 1)),
                            plan.owners().get(i))));
  }

  private Optional<Review.Key> recommended() {
    return review.keys().stream()
        .filter(key -> key.pattern().equals(review.decision().key()))
        .findFirst();
  }

  private String name(Review.Key key) {
    return key.pattern()
        + (key.origin() == Review.Origin.CURRENT ? " (current)" : "")
        + (key.pattern().equals(review.decision().key()) ? " ✓" : "");
  }

  private static String shares(Map<String, Double> byShard) {
    if (byShard.isEmpty()) {
      return "unknown";
    }
    Function<Double, String> whole = share -> Figures.count(100 * share);
    return byShard.size() > MAX_SHARDS_LISTED
        ? Figures.percent(Collections.min(byShard.values()))
            + " to "
            + Figures.percent(Collections.max(byShard.values()))
        : byShard.values().stream().map(whole).collect(Collectors.joining("/"));
  }
}
