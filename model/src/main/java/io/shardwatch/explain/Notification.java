package io.shardwatch.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.rules.AlertKind;

/**
 * An alert as a person gets it: in a few sentences, or as JSON that is small enough for any
 * receiver.
 */
public final class Notification {

  /** Leaves room for a delivery id within 8 kB. */
  static final int MAX_BYTES = 7800;

  private static final int MAX_SUMMARY = 800;

  private Notification() {}

  /**
   * What is wrong, and the remedy's first sentence.
   *
   * @param alert in its public JSON
   */
  public static String sentencesOf(JsonNode alert) {
    var text = new StringBuilder(cut(alert.path("summary").asText()));
    Metric metric = Metric.named(alert.path("metric").asText()).orElse(null);
    boolean holds =
        alert.path("state").asText().equals("firing")
            && alert.path("condition").asText().equals("holds");
    if (holds
        && metric != null
        && alert.path("kind").asText().equals(Labels.of(AlertKind.HOT_SHARD))) {
      text.append(" Its hot line is ")
          .append(new MetricText(metric).rate(alert.at("/figures/limit").asDouble()))
          .append('.');
    }
    if (alert.has("outcome")) {
      text.append(" Outcome: ")
          .append(alert.at("/outcome/reason").asText().replace('_', ' '))
          .append('.');
    } else {
      text.append(' ').append(cut(alert.path("remedy").asText().split("(?<=\\.) ", 2)[0]));
    }
    return text.toString().strip();
  }

  /** With {@code text}, and without a script that cannot be pasted. */
  public static ObjectNode forAWebhook(ObjectNode alert) {
    String state =
        alert.path("state").asText().equals("resolved")
            ? "resolved"
            : alert.path("severity").asText();
    String words =
        "%s on %s (%s): %s"
            .formatted(
                alert.path("kind").asText(),
                alert.path("cluster").asText(),
                state,
                sentencesOf(alert));
    // A chat would take these for a link or a mention, whoever has put them into a name.
    String inert =
        ShellSyntax.printable(words).replace('<', '‹').replace('>', '›').replace('@', '＠');
    ObjectNode message =
        alert.deepCopy().put("text", (inert + ' ' + alert.path("url").asText()).strip());
    if (message.path("commands").asText().contains(KeyValues.HIDDEN)) {
      message.put("commands", "");
    }
    return Shortened.message(message, MAX_BYTES);
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) <= MAX_SUMMARY
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_SUMMARY)) + '…';
  }
}
