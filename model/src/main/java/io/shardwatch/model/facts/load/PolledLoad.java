package io.shardwatch.model.facts.load;

import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What the polls of a window show. A shard that is not in {@code byShard} is unknown.
 *
 * @param pollerUp whether a poll has come lately, even one that could measure nothing
 * @param byCollection by collection and then known shard, without those that were idle
 * @param timeSeries those of the collections that are time-series
 * @param unmeasured how many collections the latest poll's figures leave out
 * @param steadyBusyTime by shard, the busy time that more than half of the last minute's polls
 *     reached. One stall or one long operation does not raise it.
 */
public record PolledLoad(
    boolean pollerUp,
    Map<String, Effort> byShard,
    Map<String, Map<String, Effort>> byCollection,
    Set<String> timeSeries,
    int unmeasured,
    Map<String, Double> steadyBusyTime,
    Routers routers) {
  public static final PolledLoad UNKNOWN =
      new PolledLoad(false, Map.of(), Map.of(), Set.of(), 0, Map.of(), Routers.UNKNOWN);

  /** How far back {@code steadyBusyTime} looks, even where the window is shorter. */
  public static final long STEADY_SECONDS = 60;

  private static final int POLLS_TO_BE_STEADY = 4;

  /** Two polls in a row may be missing. */
  private static final long FRESH_SECONDS = 3L * Slices.SECONDS;

  /**
   * Each shard's rates are over the time that polls cover for it, so a missing poll lowers nothing.
   *
   * @param polls those of the window that ends now, oldest first
   * @param lastMinute those of the last {@link #STEADY_SECONDS}
   */
  public static PolledLoad of(
      List<LoadPoll> polls, List<LoadPoll> lastMinute, long now, List<String> shards, Scope scope) {
    List<LoadPoll> fresh =
        polls.stream().filter(poll -> poll.slice() >= now - FRESH_SECONDS).toList();
    if (fresh.isEmpty()) {
      return UNKNOWN;
    }
    Map<String, Map<String, Work>> sums = sum(polls, scope);
    Map<String, Effort> byShard = new TreeMap<>();
    Map<String, Map<String, Effort>> byCollection = new TreeMap<>();
    for (String shard : shards) {
      if (fresh.stream().anyMatch(poll -> poll.knows(shard))) {
        long millis =
            polls.stream().filter(poll -> poll.knows(shard)).mapToLong(LoadPoll::millis).sum();
        Map<String, Work> onShard = sums.getOrDefault(shard, Map.of());
        byShard.put(
            shard, Effort.of(onShard.values().stream().reduce(Work.NONE, Work::plus), millis));
        onShard.forEach(
            (namespace, work) ->
                byCollection
                    .computeIfAbsent(namespace, any -> new TreeMap<>())
                    .put(shard, Effort.of(work, millis)));
      }
    }
    return new PolledLoad(
        true,
        byShard,
        byCollection,
        polls.stream()
            .flatMap(poll -> poll.timeSeries().stream())
            .filter(byCollection::containsKey)
            .collect(Collectors.toSet()),
        fresh.stream()
            .filter(poll -> poll.millis() > 0)
            .mapToInt(LoadPoll::unmeasured)
            .reduce(0, (earlier, later) -> later),
        steadyBusyTime(lastMinute, shards, scope),
        Routers.of(polls, fresh));
  }

  private static Map<String, Double> steadyBusyTime(
      List<LoadPoll> polls, List<String> shards, Scope scope) {
    Map<String, List<Double>> seen = new HashMap<>();
    for (LoadPoll poll : polls) {
      Map<String, Map<String, Work>> sums = sum(List.of(poll), scope);
      for (String shard : shards) {
        if (poll.knows(shard)) {
          Work work =
              sums.getOrDefault(shard, Map.of()).values().stream().reduce(Work.NONE, Work::plus);
          seen.computeIfAbsent(shard, any -> new ArrayList<>())
              .add(Effort.of(work, poll.millis()).busyTime());
        }
      }
    }
    Map<String, Double> steady = new TreeMap<>();
    seen.forEach(
        (shard, times) -> {
          if (times.size() >= POLLS_TO_BE_STEADY) {
            Collections.sort(times);
            steady.put(shard, times.get((times.size() - 1) / 2));
          }
        });
    return steady;
  }

  /** One collection on each known shard, with zeros where it was idle. */
  public Map<String, Effort> byShard(String namespace) {
    Map<String, Effort> efforts = new TreeMap<>(byCollection.getOrDefault(namespace, Map.of()));
    byShard.keySet().forEach(shard -> efforts.putIfAbsent(shard, Effort.NONE));
    return efforts;
  }

  /** Whether more of a shard's time beyond its peers' is spent in writes than in reads. */
  boolean hasMostExcessInWrites(String shard, List<Shard> peers) {
    List<Shard> known = peers.stream().filter(peer -> byShard.containsKey(peer.id())).toList();
    Function<String, Effort> on = id -> byShard.getOrDefault(id, Effort.NONE);
    return on.apply(shard).writeSeconds()
            - ShardLoad.usual(known, id -> on.apply(id).writeSeconds())
        >= on.apply(shard).readSeconds() - ShardLoad.usual(known, id -> on.apply(id).readSeconds());
  }

  /** The collections, ranked as in a poll. */
  public List<String> busiestFirst() {
    return Work.busiestFirst(byCollection, Effort::operations, Effort::busyTime);
  }

  /** By shard and then collection. The monitor's scope may be narrower than the connector's. */
  private static Map<String, Map<String, Work>> sum(List<LoadPoll> polls, Scope scope) {
    Map<String, Map<String, Work>> sums = new HashMap<>();
    Map<String, Boolean> watched = new HashMap<>(Map.of(Limits.OTHER_COLLECTIONS, true));
    for (LoadPoll poll : polls) {
      for (Map.Entry<String, Map<String, Work>> collection : poll.work().entrySet()) {
        String namespace = collection.getKey();
        for (Map.Entry<String, Work> cell : collection.getValue().entrySet()) {
          if (poll.knows(cell.getKey()) && watched.computeIfAbsent(namespace, scope::accepts)) {
            sums.computeIfAbsent(cell.getKey(), any -> new HashMap<>())
                .merge(namespace, cell.getValue(), Work::plus);
          }
        }
      }
    }
    return sums;
  }
}
