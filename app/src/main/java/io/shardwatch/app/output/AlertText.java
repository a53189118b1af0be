package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.MetricText;
import io.shardwatch.model.Durations;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Alerts as a few lines of plain text each. A plan is printed with the first alert that has it. */
public final class AlertText {
  /** By collection, the plan that was printed last. */
  private final Map<String, String> printed = new ConcurrentHashMap<>();

  /** For a log. */
  static String line(JsonNode alert) {
    if (!alert.path("change").asText().equals("resolved")) {
      return ShellSyntax.printable(
          "%s (%s): %s %s"
              .formatted(
                  headOf(alert),
                  alert.path("severity").asText(),
                  alert.path("summary").asText(),
                  alert.path("url").asText()));
    }
    long lasted =
        Duration.between(
                Instant.parse(alert.path("since").asText()),
                Instant.parse(alert.path("at").asText()))
            .toSeconds();
    return ShellSyntax.printable(
        headOf(alert) + " after " + Durations.describe(lasted) + outcome(alert));
  }

  private static String headOf(JsonNode alert) {
    String change = alert.path("change").asText();
    return String.join(
        " ",
        alert.path("at").asText(),
        (change.equals("fired") ? "firing" : change).toUpperCase(Locale.ROOT),
        alert.path("kind").asText(),
        alert.path("id").asText().split("/", 3)[2]);
  }

  String of(JsonNode alert) {
    if (alert.path("change").asText().equals("resolved")) {
      printed.remove(alert.path("namespace").asText());
      return line(alert);
    }
    Stream<String> body =
        Stream.of(
                Stream.of(alert.path("summary").asText()),
                remedy(alert),
                alert.path("url").asText().lines())
            .flatMap(lines -> lines)
            .map(line -> "  " + line);
    return Stream.concat(
            Stream.of(headOf(alert) + " (" + alert.path("severity").asText() + ")"), body)
        .map(ShellSyntax::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }

  private Stream<String> remedy(JsonNode alert) {
    String namespace = alert.path("namespace").asText();
    String commands = alert.path("commands").asText();
    String plan = alert.at("/plan/id").asText() + commands.hashCode();
    if (commands.isEmpty() || !plan.equals(printed.put(namespace, plan))) {
      // A script is hundreds of lines, and a monitor has better ways to hand it out.
      boolean elsewhere = alert.has("url") && !alert.at("/plan/steps").isEmpty();
      return Stream.concat(
          alert.path("remedy").asText().lines(),
          elsewhere
              ? Stream.of("'shardwatch plan' prints its script, and this page has it:")
              : commands.lines());
    }
    return Stream.of(
        "The plan for "
            + namespace
            + " is the one above"
            + switch (alert.at("/plan/progress").asText()) {
              case "under_way" -> ", and it is under way.";
              case "stalled" -> ", and it has stalled.";
              case "abandoned" -> ", and it has been given up.";
              case "done" -> ", and it has been carried out.";
              default -> ".";
            });
  }

  private static String outcome(JsonNode alert) {
    JsonNode outcome = alert.path("outcome");
    var unit = new MetricText(Metric.named(alert.path("metric").asText()).orElse(Metric.WRITES));
    if (outcome.isMissingNode()) {
      return "";
    }
    String reason = ": " + outcome.path("reason").asText().replace('_', ' ');
    if (!outcome.has("before") || !outcome.has("measured")) {
      return reason;
    }
    boolean fixed = outcome.has("predicted") && outcome.path("reason").asText().equals("fixed");
    return reason
        + "; %s went from %s to %s%s"
            .formatted(
                outcome.path("measuredOn").asText(),
                unit.amount(outcome.path("before").asDouble()),
                unit.rate(outcome.path("measured").asDouble()),
                fixed
                    ? ", and "
                        + unit.amount(outcome.path("predicted").asDouble())
                        + " was predicted"
                    : "");
  }
}
