package io.shardwatch.model.mongo.polls;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The servers that have answered for each shard. mongos picks a secondary at random, so not every
 * poll hears from each.
 *
 * @param primaries hosts by shard
 */
record Members(Map<String, String> primaries, Map<Member, FeedExcerpt> excerpt) {
  static final Members NONE = new Members(Map.of(), Map.of());

  /** A secondary that is silent for longer is taken to serve no reads. */
  private static final long COUNTS_FOR_MILLIS = 120_000;

  private static final long KEPT_FOR_MILLIS = 600_000;

  /** The longest that a shard is unknown for want of one server's second answer. */
  private static final long AWAITED_FOR_MILLIS = 60_000;

  record Member(String shard, String host) {
    static Member of(CounterReading.Row row) {
      return new Member(row.shard(), row.host());
    }
  }

  record FeedExcerpt(long firstMillis, long lastMillis) {}

  /**
   * Without the servers whose past says nothing about the present: all of a shard that has a new
   * primary, and the secondaries of one that has none left.
   */
  Members stillValidIn(CounterReading reading) {
    Map<String, String> latest = new HashMap<>(primaries);
    reading.primaries().forEach(row -> latest.put(row.shard(), row.host()));
    Set<String> alone = new HashSet<>();
    reading.secondaries().stream()
        .filter(row -> row.host().equals(latest.get(row.shard())))
        .forEach(row -> alone.add(row.shard()));
    Map<Member, FeedExcerpt> valid = new HashMap<>();
    excerpt.forEach(
        (member, times) -> {
          String primary = latest.get(member.shard);
          boolean lost =
              alone.contains(member.shard)
                  || reading.atMillis() - times.lastMillis > KEPT_FOR_MILLIS;
          if (Objects.equals(primary, primaries.get(member.shard))
              && (member.host.equals(primary) || !lost)) {
            valid.put(member, times);
          }
        });
    return new Members(latest, valid);
  }

  Members hearing(Collection<CounterReading.Row> rows, long atMillis) {
    Map<Member, FeedExcerpt> latest = new HashMap<>(excerpt);
    for (CounterReading.Row row : rows) {
      latest.merge(
          Member.of(row),
          new FeedExcerpt(atMillis, atMillis),
          (earlier, now) -> new FeedExcerpt(earlier.firstMillis, atMillis));
    }
    return new Members(primaries, latest);
  }

  boolean counts(Member member, long atMillis) {
    FeedExcerpt times = excerpt.get(member);
    return times != null
        && (member.host.equals(primaries.get(member.shard))
            || atMillis - times.lastMillis <= COUNTS_FOR_MILLIS);
  }

  /** Those with a server that has answered only once, and whose share is therefore missing. */
  List<String> unknownShards(long atMillis) {
    return excerpt.entrySet().stream()
        .filter(entry -> entry.getValue().firstMillis == entry.getValue().lastMillis)
        .filter(entry -> atMillis - entry.getValue().firstMillis < AWAITED_FOR_MILLIS)
        .map(entry -> entry.getKey().shard)
        .distinct()
        .sorted()
        .toList();
  }
}
