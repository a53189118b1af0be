package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Activity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** Reads activity off MongoDB's log entries and current operations. */
final class ActivityRecords {
  /** Of an entry of {@code config.changelog}. */
  static final List<String> DETAILS =
      List.of("min", "to", "note", "errmsg", "counts.clonedBytes", "newState");

  /** Finds the running ones, and leaves out all else that their commands hold. */
  static final List<BsonDocument> OPERATIONS =
      Stream.of(
              "{$currentOp: {allUsers: true}}",
              """
              {$match: {$or: [{desc: /^IndexBuildsCoordinator/}, {bytesCopied: {$exists: true}},
                {'command._shardsvrMoveRange': {$exists: true}}]}}
              """,
              """
              {$project: {ns: {$ifNull: ['$command._shardsvrMoveRange', '$ns']}, bytesCopied: 1,
                index: {$first: '$command.indexes.name'}, to: '$command.toShard', min: '$command.min'}}
              """,
              "{$limit: 1000}")
          .map(BsonDocument::parse)
          .toList();

  /** A server's message gives key values only inside documents. */
  private static final Pattern DOCUMENTS = Pattern.compile("(?s)\\{(.*}|.*)");

  private static final int MAX_ERROR_LENGTH = 400;

  private ActivityRecords() {}

  /**
   * The ends of migrations and reshards. A failed migration's reason, if any, is in an entry before
   * its last.
   */
  static List<Activity> ended(List<BsonDocument> oldestFirst) {
    List<Activity> ended = new ArrayList<>();
    Map<String, String> reasons = new HashMap<>();
    for (BsonDocument entry : oldestFirst) {
      BsonDocument details = entry.getDocument("details", new BsonDocument());
      String migration = text(entry, "ns") + details.get("min");
      if (text(entry, "what").equals("moveChunk.start")) {
        reasons.remove(migration);
      } else if (!text(details, "errmsg").isEmpty()) {
        reasons.put(migration, text(details, "errmsg"));
      }
      endIn(entry, reasons.getOrDefault(migration, "")).ifPresent(ended::add);
    }
    return ended;
  }

  /** An aborted reshard also ends as "done", so only "committing" counts. */
  private static Optional<Activity> endIn(BsonDocument entry, String reason) {
    BsonDocument details = entry.getDocument("details", new BsonDocument());
    String what = text(entry, "what");
    String state = text(details, "newState");
    boolean migrates = what.startsWith("moveChunk.");
    boolean failed =
        state.equals("aborting")
            || (what.equals("moveChunk.from") && text(details, "note").equals("aborted"));
    if (!failed && !state.equals("committing") && !what.equals("moveChunk.commit")) {
      return Optional.empty();
    }
    return Optional.of(
        new Activity(
            text(entry, "ns"),
            migrates ? Activity.Kind.MIGRATION : Activity.Kind.RESHARD,
            failed ? Activity.Phase.FAILED : Activity.Phase.DONE,
            entry.getDateTime("time").getValue(),
            text(details, "to"),
            minOf(details),
            MongoReads.count(details.getDocument("counts", new BsonDocument()), "clonedBytes"),
            failed ? withoutValues(reason) : ""));
  }

  /**
   * @param reshards the namespaces that {@code config.reshardingOperations} shows at work
   * @param operations as {@link #OPERATIONS} gives them
   */
  static List<Activity> running(List<String> reshards, List<BsonDocument> operations, long millis) {
    List<Activity> running = new ArrayList<>();
    for (String namespace : reshards) {
      long copied =
          operations.stream()
              .filter(one -> text(one, "ns").equals(namespace))
              .mapToLong(one -> MongoReads.count(one, "bytesCopied"))
              .sum();
      running.add(
          new Activity(
              namespace,
              Activity.Kind.RESHARD,
              Activity.Phase.RUNNING,
              millis,
              "",
              null,
              copied,
              ""));
    }
    for (BsonDocument one : operations) {
      boolean builds = one.isString("index");
      if (builds || one.isString("to")) {
        running.add(
            new Activity(
                text(one, "ns"),
                builds ? Activity.Kind.INDEX_BUILD : Activity.Kind.MIGRATION,
                Activity.Phase.RUNNING,
                millis,
                text(one, builds ? "index" : "to"),
                minOf(one),
                0,
                ""));
      }
    }
    return running.stream().distinct().toList();
  }

  private static String withoutValues(String message) {
    String rest = DOCUMENTS.matcher(message).replaceFirst("{…}");
    return rest.substring(0, Math.min(rest.length(), MAX_ERROR_LENGTH));
  }

  private static @Nullable KeyValue minOf(BsonDocument fields) {
    return fields.get("min") instanceof BsonDocument min ? KeyValue.ofBound(min) : null;
  }

  /** Other kinds of entry use the same names for other types. */
  static String text(BsonDocument document, String field) {
    return document.get(field) instanceof BsonString text ? text.getValue() : "";
  }
}
