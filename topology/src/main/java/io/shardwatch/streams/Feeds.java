package io.shardwatch.streams;

import io.shardwatch.model.Topics;
import io.shardwatch.model.engine.Silence;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The topics that hold change events and heartbeats, and which connector fills which.
 *
 * @param connectors for the user's own topics, those of each connector
 */
public record Feeds(Pattern topics, List<Pattern> connectors, Silence silence) {
  /** Our own changes topics, filled by connectors that someone else runs. */
  public static Feeds of(Topics topics) {
    return new Feeds(topics.allChanges(), List.of(), Silence.MAY_BE_A_GAP);
  }

  /** Those of our changes topics whose connectors this process runs, and whose gaps it declares. */
  public static Feeds supervised(List<String> topics) {
    return new Feeds(
        Pattern.compile(topics.stream().map(Pattern::quote).collect(Collectors.joining("|"))),
        List.of(),
        Silence.IS_NO_WRITES);
  }

  /**
   * @param connectors one pattern for each. A topic belongs to the first that matches it
   */
  public static Feeds ofTheUser(List<Pattern> connectors) {
    return new Feeds(
        Topics.inputsMatching(
            connectors.stream()
                .map(connector -> "(?:" + connector + ")")
                .collect(Collectors.joining("|"))),
        List.copyOf(connectors),
        Silence.MAY_BE_A_GAP);
  }

  /** Names the connector of a partition. Each of our own changes topics has one to itself. */
  String connectorOf(String partition, Topics ours) {
    String topic = partition.substring(0, partition.lastIndexOf('-'));
    if (topic.startsWith(ours.changes())) {
      return topic;
    }
    return connectors.stream()
        .filter(connector -> connector.matcher(topic).matches())
        .map(Pattern::pattern)
        .findFirst()
        .orElse(topic);
  }
}
