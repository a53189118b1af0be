package io.shardwatch.app.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.app.http.View;
import io.shardwatch.app.monitor.Health;
import io.shardwatch.app.pages.Markdown.Link;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.fold.ShardCounts;
import io.shardwatch.model.judge.Reviews;
import io.shardwatch.model.judge.Status;
import io.shardwatch.model.review.Heatmap;
import io.shardwatch.model.review.Reviewer;
import io.shardwatch.model.review.Subject;
import io.shardwatch.model.rules.KeyProfile;
import io.shardwatch.streams.Links;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The overview, and each collection's pages. */
public record Pages(View view) {
  private static final int MAX_COLLECTIONS = 200;
  private static final Link HOME = new Link("Overview", "/");

  public String overview() {
    Health health = view.verdicts();
    Markdown page = new Markdown().heading(1, "shardwatch: " + view.cluster());
    showState(page, health);
    Status status = health.status();
    if (status != null) {
      page.heading(2, "Alerts");
      if (status.firing().isEmpty()) {
        page.paragraph("None is firing.");
      } else {
        page.table(
            List.of("Alert", "Severity", "Firing for", "What is wrong"),
            status.firing().stream()
                .map(
                    alert ->
                        List.of(
                            new Link(
                                Labels.of(alert.kind()) + " " + alert.subject(),
                                Links.collectionPath(
                                    requireNonNullElse(alert.finding().namespace(), ""))),
                            Labels.of(alert.finding().severity()),
                            Durations.describe(status.time() - alert.since()),
                            alert.finding().summary())));
      }
      page.heading(2, "Shards")
          .table(
              List.of("Shard", "Writes/s", "Hot from", "Peak in 30 days"),
              status.shards().stream()
                  .map(
                      shard ->
                          List.of(
                              shard.shard(),
                              Figures.amount(shard.rate()),
                              Double.isFinite(shard.hotLine())
                                  ? Figures.amount(shard.hotLine())
                                  : "no limit",
                              Figures.amount(shard.peak()))));
      page.heading(2, "Collections")
          .table(
              List.of("Collection", "Writes/s", "Key", "Top value", "Direction"),
              collections(status));
    }
    return Page.of(
        view.cluster(),
        page.paragraph(
                new Link("Runbook", "/runbook"),
                " · ",
                new Link("Metrics", "/metrics"),
                " · ",
                new Link("Alerts as JSON", "/api/alerts"))
            .toHtml());
  }

  public String collection(String namespace) {
    Subject subject = view.ask(reviews -> reviews.subject(namespace));
    List<Reviews.Saved> saved = view.ask(reviews -> reviews.savedFor(namespace));
    Health health = view.verdicts();
    Markdown head = new Markdown().paragraph(HOME).heading(1, namespace);
    showState(head, health);
    // Alerts with one cause start with the same steps, and only the most severe needs to show them.
    Set<List<String>> shown = new HashSet<>();
    Optional<Status> status = Optional.ofNullable(health.status());
    status.stream()
        .flatMap(known -> known.firing().stream())
        .filter(alert -> namespace.equals(alert.finding().namespace()))
        .forEach(
            alert ->
                head.heading(
                        3,
                        Labels.of(alert.kind())
                            + " ("
                            + Labels.of(alert.finding().severity())
                            + ")")
                    .paragraph(
                        alert.finding().summary() + " " + alert.finding().remedy().advice() + " ",
                        new Link("Runbook", "/runbook#" + Labels.of(alert.kind())))
                    .code(
                        shown.add(alert.finding().remedy().commands().stream().limit(2).toList())
                            ? alert.finding().remedy().commands()
                            : List.of()));
    head.heading(2, "Writes by key range");

    var rest = new Markdown();
    status.stream()
        .flatMap(known -> known.keys().stream())
        .filter(key -> key.namespace().equals(namespace))
        .forEach(key -> topValues(rest, key.profile()));
    if (!saved.isEmpty()) {
      rest.heading(2, "Saved reviews")
          .list(
              saved.stream()
                  .map(
                      review ->
                          new Link(
                              "When "
                                  + Labels.of(review.alert())
                                  + " fired, "
                                  + Instant.ofEpochSecond(review.at()),
                              Links.collectionPath(namespace) + "&saved=" + review.at()))
                  .toList());
    }
    String download = "/api/review?ns=" + URLEncoder.encode(namespace, UTF_8) + "&format=";
    rest.heading(1, "Resharding review")
        .paragraph(
            "Also as ",
            new Link("Markdown", download + "markdown"),
            ", ",
            new Link("one HTML file", download + "html"),
            " or ",
            new Link("JSON", download + "json"),
            ".");
    new ReviewText(Reviewer.review(subject, view.scope().candidatesOf(namespace), List.of()), rest)
        .write();
    return Page.of(namespace, head.toHtml() + HeatmapSvg.of(Heatmap.of(subject)) + rest.toHtml());
  }

  public String savedReview(String namespace, String at) {
    Reviews.Saved saved =
        view.ask(reviews -> reviews.savedFor(namespace)).stream()
            .filter(review -> Long.toString(review.at()).equals(at))
            .findFirst()
            .orElseThrow(() -> new BadInputException("that review is no longer kept"));
    Markdown page =
        new Markdown()
            .paragraph(HOME, " · ", new Link(namespace, Links.collectionPath(namespace)))
            .heading(
                1,
                "Review of "
                    + namespace
                    + " when "
                    + Labels.of(saved.alert())
                    + " fired, "
                    + Instant.ofEpochSecond(saved.at()));
    return Page.of(namespace, new ReviewText(saved.review(), page).write().toHtml());
  }

  private void showState(Markdown page, Health health) {
    if (!health.state().equals("watching")) {
      page.callout("State: " + health.state().replace('_', ' ') + ". Not every rule is in force.");
    }
    Status status = health.status();
    if (status != null && status.untrackedWrites() > 0) {
      page.callout(Limits.TOO_MANY_COLLECTIONS);
    }
    if (view.scope().isPartial()) {
      page.paragraph("Shard totals are partial: some namespaces are left out.");
    }
  }

  private static Stream<List<?>> collections(Status status) {
    Map<String, Status.Key> keys =
        status.keys().stream().collect(Collectors.toMap(Status.Key::namespace, key -> key));
    ToDoubleFunction<String> rate =
        namespace ->
            (double)
                    status
                        .recent()
                        .byCollection()
                        .getOrDefault(namespace, ShardCounts.NONE)
                        .routed()
                / status.recent().seconds();
    return status.writes().keySet().stream()
        .filter(namespace -> !status.dropped().contains(namespace))
        .sorted(Comparator.comparingDouble(rate).reversed())
        .limit(MAX_COLLECTIONS)
        .map(
            namespace -> {
              Status.Key key = keys.get(namespace);
              var link = new Link(namespace, Links.collectionPath(namespace));
              String writes = Figures.amount(rate.applyAsDouble(namespace));
              return key == null
                  ? List.of(link, writes, "", "", "")
                  : List.of(
                      link,
                      writes,
                      key.profile().pattern(),
                      Figures.percent(key.profile().heaviest().share()),
                      Labels.of(key.direction()));
            });
  }

  private static void topValues(Markdown page, KeyProfile profile) {
    page.heading(2, "Top values in the key window")
        .table(
            List.of("Value", "Share", "At most", "Shard"),
            profile.levels().stream()
                .flatMap(level -> level.top().stream().limit(5))
                .map(
                    value ->
                        List.of(
                            profile.pattern().describe(value.key()),
                            Figures.percent(value.share()),
                            Figures.percent(value.share() + value.margin()),
                            requireNonNullElse(value.shard(), ""))));
  }
}
