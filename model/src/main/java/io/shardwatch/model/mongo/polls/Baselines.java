package io.shardwatch.model.mongo.polls;

import io.shardwatch.model.mongo.polls.CounterReading.Row;
import io.shardwatch.model.mongo.polls.Members.Member;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns readings of MongoDB's running totals into work done. It is immutable: each reading gives a
 * poll, and the baselines for the next one.
 *
 * <p>Totals are only compared within one server and collection. Where there is nothing to compare,
 * because a total has started again or was not read this time, the last rate stands in. A total
 * that is seen for the first time counts for nothing, since its age is unknown.
 */
public final class Baselines {
  public static final Baselines NONE = new Baselines(0, Members.NONE, Map.of());

  /** An average over a longer silence would not describe the present. */
  private static final long MAX_PAUSE_MILLIS = 60_000;

  /** What a reading gives. */
  public record Next(LoadPoll poll, Baselines baselines) {}

  private record Key(Member member, String namespace) {
    static Key of(Row row) {
      return new Key(Member.of(row), row.namespace());
    }
  }

  private record Rate(Work work, long millis) {}

  /**
   * @param rate null until it has been read twice
   */
  private record Track(Row row, long atMillis, @Nullable Rate rate) {
    Track then(Track later) {
      return new Track(
          later.row,
          later.atMillis,
          later.row.isBelow(row)
              ? rate
              : new Rate(later.row.since(row), later.atMillis - atMillis));
    }
  }

  private final long atMillis;
  private final Members members;
  private final Map<Key, Track> tracks;

  private Baselines(long atMillis, Members members, Map<Key, Track> tracks) {
    this.atMillis = atMillis;
    this.members = members;
    this.tracks = tracks;
  }

  public Next next(CounterReading reading) {
    long now = reading.atMillis();
    boolean first = this == NONE;
    if (!first && (now <= atMillis || now - atMillis > MAX_PAUSE_MILLIS)) {
      return NONE.next(reading);
    }
    Members valid = members.stillValidIn(reading);
    Map<Key, Track> latest = new HashMap<>(tracks);
    latest.keySet().removeIf(key -> !valid.excerpt().containsKey(key.member));
    Map<Key, Row> rows = distinctRows(reading);
    rows.forEach((key, row) -> latest.merge(key, new Track(row, now, null), Track::then));
    Members excerpt = valid.hearing(rows.values(), now);
    LoadPoll poll = first ? LoadPoll.blank(reading.slice()) : pollOf(reading, excerpt, latest);
    // Only now, so that the old name of a renamed collection stands in until the new one has a
    // rate.
    forgetTheGone(reading, latest);
    return new Next(poll, new Baselines(now, excerpt, latest));
  }

  /** A server that was asked several times gives its first answer, and the cost of them all. */
  private static Map<Key, Row> distinctRows(CounterReading reading) {
    Map<Key, Row> rows = new HashMap<>();
    Stream.concat(reading.primaries().stream(), reading.secondaries().stream())
        .forEach(
            row ->
                rows.merge(
                    Key.of(row), row, (first, again) -> first.plusOwnReads(again.ownReads())));
    return rows;
  }

  private static void forgetTheGone(CounterReading reading, Map<Key, Track> tracks) {
    Set<List<String>> present =
        reading.primaries().stream()
            .map(row -> List.of(row.shard(), row.namespace()))
            .collect(Collectors.toSet());
    tracks
        .keySet()
        .removeIf(
            key ->
                !present.contains(List.of(key.member.shard(), key.namespace))
                    && !reading.skipped().contains(CounterReading.nameOf(key.namespace)));
  }

  private LoadPoll pollOf(CounterReading reading, Members excerpt, Map<Key, Track> latest) {
    long millis = reading.atMillis() - atMillis;
    List<String> unknown = excerpt.unknownShards(reading.atMillis());
    Set<String> timeSeries = new TreeSet<>();
    latest.keySet().stream()
        .map(Key::namespace)
        .filter(CounterReading::isBuckets)
        .forEach(buckets -> timeSeries.add(CounterReading.nameOf(buckets)));
    Set<String> unmeasured = new HashSet<>(reading.skipped());
    reading.primaries().forEach(row -> unmeasured.add(CounterReading.nameOf(row.namespace())));
    Map<String, Map<String, Work>> work = new TreeMap<>();
    latest.forEach(
        (key, track) -> {
          Rate rate = track.rate;
          if (rate == null || !excerpt.counts(key.member, reading.atMillis())) {
            return;
          }
          String name = CounterReading.nameOf(key.namespace);
          unmeasured.remove(name);
          // A time-series read is booked on its buckets, and twice more under the name on the
          // database's primary shard. A write is booked once, under either.
          Work once = timeSeries.contains(key.namespace) ? rate.work.withoutReads() : rate.work;
          Work done = once.times((double) millis / rate.millis);
          if (!done.equals(Work.NONE) && !unknown.contains(key.member.shard())) {
            work.computeIfAbsent(name, any -> new TreeMap<>())
                .merge(key.member.shard(), done, Work::plus);
          }
        });
    return new LoadPoll(
            reading.slice(), millis, work, List.copyOf(timeSeries), unknown, unmeasured.size())
        .bounded();
  }
}
