package io.shardwatch.connectors.stored;

import static io.shardwatch.connectors.stored.ActivityRecords.text;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Resources.Copy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** Finds the finished migrations and reshards among the entries of {@code config.changelog}. */
final class PastCopies {
  private static final int MAX_MIGRATIONS = 200;
  private static final int MAX_RESHARDS = 3;

  /** A reshard's size is taken from the collection as it is now, which drifts from what it was. */
  private static final Duration RESHARDS_COUNT_FOR = Duration.ofDays(30);

  private PastCopies() {}

  static Resources.History in(
      List<BsonDocument> newestFirst, Scope scope, long now, ToLongFunction<String> bytesOf) {
    return new Resources.History(
        migrations(newestFirst, scope), reshards(newestFirst, scope, now, bytesOf));
  }

  /** A shard gives away one range at a time, so a commit belongs to its latest start. */
  private static List<Copy> migrations(List<BsonDocument> newestFirst, Scope scope) {
    Map<String, BsonDocument> commits = new HashMap<>();
    List<Copy> found = new ArrayList<>();
    for (BsonDocument entry : newestFirst) {
      String what = text(entry, "what");
      String namespace = text(entry, "ns");
      String donor = text(details(entry), "from") + '/' + namespace;
      if (what.equals("moveChunk.commit")) {
        commits.put(donor, entry);
      }
      BsonDocument commit = what.equals("moveChunk.start") ? commits.remove(donor) : null;
      if (commit != null) {
        long bytes =
            details(commit)
                .getDocument("counts", new BsonDocument())
                .getNumber("clonedBytes", new BsonInt32(0))
                .longValue();
        found.add(
            new Copy(
                scope.accepts(namespace) ? namespace : "", bytes, millis(commit) - millis(entry)));
      }
    }
    // Empty ranges say nothing of a rate, and config.system.sessions moves a thousand of them.
    return found.stream()
        .filter(copy -> copy.bytes() > 0 && copy.millis() > 0)
        .limit(MAX_MIGRATIONS)
        .toList();
  }

  /** An aborted reshard also ends as "done", so only "committing" counts. */
  private static List<Copy> reshards(
      List<BsonDocument> newestFirst, Scope scope, long now, ToLongFunction<String> bytesOf) {
    Map<String, Long> commits = new HashMap<>();
    Set<String> measured = new HashSet<>();
    List<Copy> found = new ArrayList<>();
    for (BsonDocument entry : newestFirst) {
      String state = text(details(entry), "newState");
      String id = text(details(entry), "reshardingUUID");
      String namespace = text(entry, "ns");
      if (state.equals("committing")
          && now - millis(entry) / 1000 < RESHARDS_COUNT_FOR.toSeconds()) {
        commits.put(id, millis(entry));
      }
      Long end = state.equals("initializing") ? commits.remove(id) : null;
      if (end != null
          && scope.accepts(namespace)
          && measured.size() < MAX_RESHARDS
          && measured.add(namespace)) {
        found.add(new Copy(namespace, bytesOf.applyAsLong(namespace), end - millis(entry)));
      }
    }
    return found.stream().filter(copy -> copy.bytes() > 0).toList();
  }

  private static BsonDocument details(BsonDocument entry) {
    return entry.getDocument("details", new BsonDocument());
  }

  private static long millis(BsonDocument entry) {
    return entry.getDateTime("time").getValue();
  }
}
