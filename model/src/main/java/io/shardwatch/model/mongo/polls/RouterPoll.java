package io.shardwatch.model.mongo.polls;

import java.util.List;

/**
 * What one poll found of the mongos routers.
 *
 * @param watched those that the URI names, and that answered
 * @param unwatched the others that have lately reported to the config servers
 */
public record RouterPoll(List<Router> watched, List<String> unwatched) {
  public static final RouterPoll NONE = new RouterPoll(List.of(), List.of());

  /** Of each list. With the longest host names, a poll gains under 70 kB. */
  public static final int MAX_ROUTERS = 100;

  /**
   * @param host as it calls itself, with its port
   * @param operations the finds, aggregations and writes that it sent on in {@code millis}
   * @param filtered those of them that looked for documents of a sharded collection
   * @param scattered those of these that went to all shards
   * @param millis 0 until it has been read twice
   */
  public record Router(
      String host,
      long connections,
      long connectionLimit,
      long operations,
      long filtered,
      long scattered,
      long millis) {}

  public RouterPoll {
    watched = watched.stream().limit(MAX_ROUTERS).toList();
    unwatched = unwatched.stream().limit(MAX_ROUTERS).toList();
  }
}
