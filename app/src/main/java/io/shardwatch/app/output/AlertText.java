package io.shardwatch.app.output;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Durations;
import io.shardwatch.model.key.ShellSyntax;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An alert as a few lines of plain text. */
final class AlertText {
  private AlertText() {}

  static String of(JsonNode alert) {
    String change = alert.path("change").asText();
    boolean resolved = change.equals("resolved");
    String subject = alert.path("id").asText().split("/", 3)[2];
    String head =
        String.join(
            " ",
            alert.path("at").asText(),
            (change.equals("fired") ? "firing" : change).toUpperCase(Locale.ROOT),
            alert.path("kind").asText(),
            subject);
    if (resolved) {
      long lasted =
          Duration.between(
                  Instant.parse(alert.path("since").asText()),
                  Instant.parse(alert.path("at").asText()))
              .toSeconds();
      return ShellSyntax.printable(head + " after " + Durations.describe(lasted));
    }
    Stream<String> body =
        Stream.concat(
                Stream.of(alert.path("summary").asText()),
                Stream.concat(
                    alert.path("remedy").asText().lines(), alert.path("url").asText().lines()))
            .map(line -> "  " + line);
    return Stream.concat(Stream.of(head + " (" + alert.path("severity").asText() + ")"), body)
        .map(ShellSyntax::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }
}
