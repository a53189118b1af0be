package io.shardwatch.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes a check into a document.
 *
 * @param checkup in its public JSON
 */
public record CheckupText(JsonNode checkup, Document page) {
  private static final int MAX_LISTED = 20;

  public Document write() {
    page.callout(headline(checkup)).list(findings().stream().map(CheckupText::line).toList());
    page.heading(2, "Not judged")
        .list(checkup.path("notJudged").valueStream().map(CheckupText::notJudged).toList());
    new LoadTables(checkup, page).write();
    whatWasRead();
    Set<String> printed = new HashSet<>();
    for (JsonNode finding : findings()) {
      if (printed.add(finding.at("/plan/id").asText())) {
        plan(finding);
      }
    }
    return page;
  }

  public static String headline(JsonNode checkup) {
    JsonNode findings = checkup.path("findings");
    long partly =
        checkup
            .path("notJudged")
            .valueStream()
            .flatMap(part -> part.path("namespaces").valueStream())
            .distinct()
            .count();
    return (findings.isEmpty()
            ? "Nothing was found in what could be judged."
            : Figures.plural(findings.size(), "finding") + ", worst first.")
        + (partly == 0
            ? ""
            : " %d of %s could not be judged in full."
                .formatted(
                    partly,
                    Figures.plural(
                        Math.max(partly, checkup.path("collections").size()), "collection")));
  }

  public static String title(JsonNode finding) {
    return "%s %s (%s)"
        .formatted(
            finding.path("kind").asText(),
            finding.path("id").asText().split("/", 3)[2],
            finding.path("severity").asText());
  }

  private static String line(JsonNode finding) {
    return title(finding) + ": " + finding.path("summary").asText();
  }

  private static String notJudged(JsonNode part) {
    JsonNode namespaces = part.path("namespaces");
    return part.path("summary").asText()
        + (namespaces.isEmpty()
            ? ""
            : namespaces
                .valueStream()
                .limit(MAX_LISTED)
                .map(JsonNode::asText)
                .collect(
                    Collectors.joining(
                        ", ",
                        " This concerns ",
                        namespaces.size() > MAX_LISTED ? " and more." : ".")));
  }

  private void whatWasRead() {
    JsonNode cost = checkup.path("cost");
    JsonNode collections = checkup.path("collections");
    page.heading(2, "What was read")
        .paragraph(
            "%s sampled, %s measured, and %s in %s of the change stream."
                .formatted(
                    Figures.plural(cost.path("documentsSampled").asLong(), "document"),
                    Figures.plural(cost.path("valuesMeasured").asLong(), "key value"),
                    Figures.plural(cost.path("changeEvents").asLong(), "event"),
                    Durations.describe(cost.path("secondsListened").asLong())));
    if (collections.isEmpty()) {
      return;
    }
    page.table(
            List.of("Collection", "Key", "Data", "Writes", "Sampled", "Smallest share seen"),
            collections.valueStream().limit(MAX_LISTED).map(CheckupText::row))
        .paragraph(
            (collections.size() > MAX_LISTED
                    ? "These are the largest of " + Figures.count(collections.size()) + ". "
                    : "")
                + "A key value with a smaller share of the documents can be missed, unless its"
                + " chunk is flagged or it is among the most written.");
  }

  private static List<String> row(JsonNode seen) {
    JsonNode share = seen.path("smallestShareSeen");
    return List.of(
        seen.path("namespace").asText(),
        seen.path("key").isNull() ? "not sharded" : ReviewText.shell(seen.path("key")),
        seen.path("bytes").isNull() ? "unknown" : Figures.bytes(seen.path("bytes").asDouble()),
        Figures.count(seen.path("writes").asDouble()),
        Figures.count(seen.path("documentsSampled").asDouble()),
        share.isMissingNode() ? "" : Figures.percent(share.asDouble()));
  }

  private void plan(JsonNode first) {
    page.heading(2, "Plan for " + first.path("namespace").asText("the cluster"))
        .paragraph(
            findings().stream()
                .filter(finding -> finding.at("/plan/id").equals(first.at("/plan/id")))
                .map(CheckupText::title)
                .collect(Collectors.joining(", ", "It answers ", ".")))
        .paragraph(first.path("remedy").asText())
        .code(first.path("commands").asText().lines().toList());
    if (!first.at("/plan/steps").isEmpty()) {
      page.paragraph("To undo it: " + first.at("/plan/undo").asText());
    }
  }

  private List<JsonNode> findings() {
    return checkup.path("findings").valueStream().toList();
  }
}
