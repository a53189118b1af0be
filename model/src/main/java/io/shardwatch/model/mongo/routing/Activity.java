package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What MongoDB's own records show of work on a collection, at one moment. It may be anybody's work.
 *
 * @param target the shard that a migration goes to, or the name of an index; empty for a reshard
 * @param min where a migration's range starts
 * @param bytes what a migration has moved, or a running reshard has copied so far
 * @param error the server's words on a failure, without key values; empty where it logged none
 */
public record Activity(
    String namespace,
    Kind kind,
    Phase phase,
    long atMillis,
    String target,
    @Nullable KeyValue min,
    long bytes,
    String error) {

  /** Moving a whole collection is a reshard too. */
  public enum Kind {
    MIGRATION,
    INDEX_BUILD,
    RESHARD
  }

  /** MongoDB keeps no record of how an index build ended, so one is only ever seen running. */
  public enum Phase {
    RUNNING,
    DONE,
    FAILED
  }

  /** In epoch seconds. */
  public long at() {
    return atMillis / 1000;
  }

  /** Sorts by time. */
  String id() {
    return String.join("/", idAt(atMillis), kind.name(), phase.name(), target, namespace);
  }

  static String idAt(long millis) {
    return String.format(Locale.ROOT, "%014d", Math.max(0, millis));
  }
}
