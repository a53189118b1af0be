package io.shardwatch.model.mongo.event;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Names what other tools write in place of a change event, and says how to get one. */
final class ForeignEvents {
  static final String DEBEZIUM =
      "the events are Debezium's, whose values lack the shard key of updates and deletes; feed"
          + " shardwatch from MongoDB's own source connector ('shardwatch connector-config' prints"
          + " its settings), or use 'shardwatch watch' or 'shardwatch record'";

  private static final String OPLOG =
      "it is an oplog entry, and not a change event; 'shardwatch record' saves change events";

  private static final String STRINGIFIED =
      "it comes from JSON.stringify, which turns dates and ObjectIds into plain text; write each"
          + " event on one line with EJSON.stringify(event, {relaxed: false}), or use 'shardwatch"
          + " record'";

  private static final String SCHEMA_REGISTRY =
      "the events are in a Schema Registry format such as Avro; on the source connector set"
          + " output.format.value=json, with StringConverter as value.converter";

  /** A zero, and a schema's id of four bytes. */
  private static final int SCHEMA_REGISTRY_HEADER_BYTES = 5;

  private static final Pattern CONSUMER_PREFIX =
      Pattern.compile("(CreateTime|LogAppendTime|Partition|Offset):\\d");
  private static final Pattern STRINGIFIED_TIMESTAMP =
      Pattern.compile("\"\\$timestamp\"\\s*:\\s*\"\\d");

  private ForeignEvents() {}

  /** From the field names of a document that has no {@code operationType}. */
  static Optional<String> byFields(Set<String> names) {
    // The last two are what Debezium's flattening transform adds to a document.
    if (names.containsAll(List.of("op", "source", "ts_ms"))
        || names.contains("__op")
        || names.contains("__deleted")) {
      return Optional.of(DEBEZIUM);
    }
    return names.containsAll(List.of("op", "ts", "ns")) ? Optional.of(OPLOG) : Optional.empty();
  }

  /** From text that does not parse. */
  static Optional<String> byText(String text) {
    if (text.length() > SCHEMA_REGISTRY_HEADER_BYTES && text.startsWith("\0\0")) {
      return Optional.of(SCHEMA_REGISTRY);
    }
    if (CONSUMER_PREFIX.matcher(text).lookingAt()) {
      return Optional.of(
          "it is a topic's dump without tabs between its parts; leave key.separator unset");
    }
    return STRINGIFIED_TIMESTAMP.matcher(text).find() ? Optional.of(STRINGIFIED) : Optional.empty();
  }
}
