package io.shardwatch.app.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.pages.Markdown.Link;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.Json;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.PlanText;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.explain.Script;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.diagnosis.Finding;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.evidence.KeyProfile;
import io.shardwatch.model.fold.ShardCounts;
import io.shardwatch.model.incident.Advice;
import io.shardwatch.model.incident.Alert;
import io.shardwatch.model.load.Metric;
import io.shardwatch.model.review.Brief;
import io.shardwatch.model.review.Heatmap;
import io.shardwatch.model.review.Reviewer;
import io.shardwatch.streams.Links;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
            health.firing().stream()
                .map(
                    alert ->
                        List.of(
                            new Link(
                                Labels.of(alert.kind()) + " " + alert.subject(),
                                Links.collectionPath(alert.finding().namespace())),
                            Labels.of(alert.finding().severity()),
                            Durations.describe(status.time() - alert.since()),
                            summaryOf(alert.finding()))));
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
    Brief brief = view.ask(judge -> judge.briefOn(namespace));
    List<Reviews.Saved> saved = view.ask(judge -> judge.savedReviewsOf(namespace));
    Health health = view.verdicts();
    Markdown head = new Markdown().paragraph(HOME).heading(1, namespace);
    showState(head, health);
    Optional<Status> status = Optional.ofNullable(health.status());
    for (Alert alert : health.firing()) {
      Finding finding = alert.finding();
      if (!finding.namespace().equals(namespace)) {
        continue;
      }
      head.heading(3, Labels.of(finding.kind()) + " (" + Labels.of(finding.severity()) + ")")
          .paragraph(
              summaryOf(finding) + " ",
              new Link("Runbook", "/runbook#" + Labels.of(finding.kind())));
      Advice advice = alert.advice();
      if (finding.metric() != Metric.WRITES && advice != null && advice.plan().steps().isEmpty()) {
        pointer(head, advice);
      }
    }
    ObjectNode review = ReviewJson.of(Reviewer.review(brief));
    boolean changes = review.has("change");
    if (changes) {
      new ReviewText(review, head).decision();
    } else if (brief.published() != null) {
      // The review has the same plan, so the page shows it once, beside the alerts.
      ReviewText.plan(review.remove("migration"), "Plan", head);
    }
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
                      earlier ->
                          new Link(
                              "When "
                                  + Labels.of(earlier.alert())
                                  + " fired, "
                                  + Instant.ofEpochSecond(earlier.at()),
                              Links.collectionPath(namespace) + "&saved=" + earlier.at()))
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
    var text = new ReviewText(review, rest);
    if (!changes) {
      text.decision();
    }
    text.details();
    return Page.of(
        namespace, head.toHtml() + HeatmapSvg.of(Heatmap.of(brief.whole())) + rest.toHtml());
  }

  public String savedReview(String namespace, String at) {
    Reviews.Saved saved =
        view.ask(judge -> judge.savedReviewsOf(namespace)).stream()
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
    return Page.of(namespace, new ReviewText(Json.parse(saved.json()), page).write().toHtml());
  }

  /** The review knows nothing of this advice, and its verdict is no answer to this alert. */
  private static void pointer(Markdown page, Advice advice) {
    page.paragraph(String.join(" ", new PlanText(advice).sentences()));
    List<String> commands = Script.of(advice.plan(), KeyValues.shown());
    if (!commands.isEmpty()) {
      page.code(commands);
    }
    page.callout("The review below weighs only writes, so it does not answer this alert.");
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

  private static String summaryOf(Finding finding) {
    return new FindingText(KeyValues.shown()).of(finding);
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
