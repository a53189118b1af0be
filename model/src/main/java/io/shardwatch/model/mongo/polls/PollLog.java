package io.shardwatch.model.mongo.polls;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Slices;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** The polls, by their slices. One thread adds them while others read. */
public final class PollLog {
  /** How far back the load topic goes, and so how long a backlog has its polls. */
  public static final int SLICES_KEPT = 24 * 3600 / Slices.SECONDS;

  private final NavigableMap<Long, Supplier<LoadPoll>> polls = new ConcurrentSkipListMap<>();

  public void put(LoadPoll poll) {
    put(poll.slice(), () -> poll);
  }

  /**
   * Only the latest few are needed at a time, so they may stay encoded until they are asked for.
   */
  public void put(long slice, Supplier<LoadPoll> poll) {
    polls.put(slice, poll);
  }

  public void remove(long slice) {
    polls.remove(slice);
  }

  /** Oldest first, without the one at {@code until}. */
  public List<LoadPoll> between(long from, long until) {
    return polls.subMap(from, until).values().stream().map(Supplier::get).toList();
  }

  /** The first slice from that one on that has a poll, or the largest number. */
  public long firstFrom(long slice) {
    return requireNonNullElse(polls.ceilingKey(slice), Long.MAX_VALUE);
  }
}
