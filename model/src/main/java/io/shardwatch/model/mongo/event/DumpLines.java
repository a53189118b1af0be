package io.shardwatch.model.mongo.event;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads a line that is an event, or that ends in one. {@code kafka-console-consumer} can print a
 * record's timestamp, partition, offset, headers and key before its value, each followed by a tab.
 */
public final class DumpLines {
  private DumpLines() {}

  public static ParsedEvent parse(String line) {
    int tab = line.lastIndexOf('\t');
    // An event before the tab must not pass for a key.
    if (tab < 0 || line.lastIndexOf("operationType", tab) >= 0) {
      return FeedDecoder.parseText(null, line);
    }
    String key = line.substring(line.lastIndexOf('\t', tab - 1) + 1, tab);
    ParsedEvent value = FeedDecoder.parseText(key.getBytes(UTF_8), line.substring(tab + 1));
    if (value.bson().length > 0 || value.record() instanceof FeedRecord.Heartbeat) {
      return value;
    }
    // The tab may only be white space in or after the JSON.
    ParsedEvent whole = FeedDecoder.parseText(null, line);
    return whole.record() instanceof FeedRecord.Malformed && !line.substring(tab).isBlank()
        ? value
        : whole;
  }
}
