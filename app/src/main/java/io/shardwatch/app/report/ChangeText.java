package io.shardwatch.app.report;

import static io.shardwatch.app.report.ReviewText.shell;
import static io.shardwatch.app.report.ReviewText.texts;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Figures;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a review's change plan into a document.
 *
 * @param change the part of that name in the review's JSON
 */
record ChangeText(JsonNode change, Document page) {
  void write(List<String> script) {
    page.heading(2, "Change plan");
    application();
    page.heading(3, "What moves, and for how long").list(texts(change.at("/work/notes")));
    if (change.has("steps")) {
      page.heading(3, "The steps")
          .table(
              List.of("Step", "Does"),
              IntStream.range(0, change.path("steps").size())
                  .mapToObj(
                      i ->
                          List.of(Integer.toString(i + 1), change.path("steps").path(i).asText())));
    }
    checks();
    if (!change.path("risks").isEmpty()) {
      page.heading(3, "Other risks").list(texts(change.path("risks")));
    }
    instructions("How to watch it", change.path("watch"));
    instructions("How to abort it", change.path("abort"));
    page.heading(3, "What can and cannot be undone").paragraph(change.path("undo").asText());
    page.heading(3, "The script").code(script);
  }

  private void application() {
    page.heading(3, "What changes for the application")
        .list(texts(change.at("/application/notes")));
    JsonNode filters = change.at("/application/filters");
    if (!filters.isEmpty()) {
      page.table(
          List.of("Filters like", "Of a", "Share", "Today", "With the new key"),
          filters.valueStream().map(ChangeText::filter));
    }
  }

  private static List<String> filter(JsonNode filter) {
    String after = reach(filter.path("after"));
    return List.of(
        shell(filter.path("filter")),
        filter.path("operation").asText(),
        Figures.percent(filter.path("share").asDouble()),
        reach(filter.path("before")),
        switch (filter.path("effect").asText()) {
          case "fails" -> "FAILS";
          case "may_fail" -> after + ", or fails";
          default -> after;
        });
  }

  private static String reach(JsonNode spread) {
    return spread.asText().equals("single") ? "one shard" : spread.asText() + " shards";
  }

  private void checks() {
    page.heading(3, "Disk space and oplog");
    if (change.path("checks").findValuesAsText("result").contains("failed")) {
      page.warning("A check has failed.");
    }
    if (!change.path("checks").isEmpty()) {
      page.table(
          List.of("Check", "Result", "Needed", "Found"),
          change.path("checks").valueStream().map(ChangeText::check));
    }
    page.paragraph(String.join(" ", texts(change.path("checkNotes"))));
  }

  private static List<String> check(JsonNode check) {
    String result = check.path("result").asText();
    return List.of(
        check.path("name").asText(),
        result.equals("failed") ? "FAILED" : result.replace('_', ' '),
        check.path("needed").asText(),
        check.path("found").asText());
  }

  private void instructions(String heading, JsonNode instructions) {
    page.heading(3, heading);
    for (JsonNode instruction : instructions) {
      page.paragraph(instruction.path("text").asText())
          .code(instruction.path("command").asText("").lines().toList());
    }
  }
}
