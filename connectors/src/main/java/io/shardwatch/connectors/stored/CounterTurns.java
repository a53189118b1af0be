package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.polls.LoadPoll;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says which collections a poll reads where each takes a call of its own. Unlike a {@link
 * PollSchedule}, it gives the busiest a turn in every poll, however many others wait.
 */
final class CounterTurns {
  static final int PER_POLL = 60;

  private static final int SHARE = PER_POLL / 3;

  private final Map<String, Long> lastTurn = new HashMap<>();
  private List<String> busiest = List.of();
  private long polls;

  /**
   * A third go to the busiest, a third to the sharded that have waited longest, and the rest to
   * whichever have.
   */
  Set<String> next(Set<String> all, Predicate<String> isSharded) {
    lastTurn.keySet().retainAll(all);
    List<String> waiting =
        all.stream()
            .sorted(
                Comparator.<String>comparingLong(name -> lastTurn.getOrDefault(name, 0L))
                    .thenComparing(Comparator.naturalOrder()))
            .toList();
    Set<String> chosen = new LinkedHashSet<>();
    busiest.stream().filter(all::contains).limit(SHARE).forEach(chosen::add);
    chosen.addAll(
        waiting.stream()
            .filter(isSharded)
            .filter(name -> !chosen.contains(name))
            .limit(SHARE)
            .toList());
    chosen.addAll(
        waiting.stream()
            .filter(name -> !chosen.contains(name))
            .limit(PER_POLL - (long) chosen.size())
            .toList());
    polls++;
    return chosen;
  }

  /** One that a poll had no time for keeps its place. */
  void taken(String namespace) {
    lastTurn.put(namespace, polls);
  }

  /**
   * A poll that lacks a shard demotes nothing, since that shard's collections may be the busiest.
   */
  void learnFrom(LoadPoll poll) {
    boolean whole = poll.millis() > 0 && poll.unknownShards().isEmpty();
    busiest =
        Stream.concat(whole ? Stream.empty() : busiest.stream(), poll.busiestFirst().stream())
            .distinct()
            .limit(PER_POLL)
            .toList();
  }
}
