package io.shardwatch.model.mongo.polls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The work that one poll found done since the poll before it. One record of the load topic.
 *
 * @param slice the one in which it was taken, just after that began
 * @param millis the time that the work was done in; 0 if nothing could be measured
 * @param work by collection and shard, without those that were idle
 * @param timeSeries those of the collections that are time-series
 * @param unknownShards those for which this poll says nothing
 * @param unmeasured how many collections are missing, since they have not yet been read twice
 * @param inProgress what looks at the running operations have found since the poll before
 */
public record LoadPoll(
    long slice,
    long millis,
    Map<String, Map<String, Work>> work,
    List<String> timeSeries,
    List<String> unknownShards,
    int unmeasured,
    List<InProgress> inProgress,
    RouterPoll routers) {
  /** With {@link #MAX_CELLS} and the longest names, a record stays under 300 kB. */
  static final int MAX_COLLECTIONS = 200;

  static final int MAX_CELLS = 2000;

  /** A damaged record fails here, and not later in the judge. */
  public LoadPoll {
    // Polls of release 0.3.0 have neither.
    inProgress = List.copyOf(requireNonNullElse(inProgress, List.of()));
    routers = requireNonNullElse(routers, RouterPoll.NONE);
    timeSeries = List.copyOf(timeSeries);
    unknownShards = List.copyOf(unknownShards);
    boolean negative =
        work.values().stream()
            .flatMap(byShard -> byShard.values().stream())
            .anyMatch(
                done ->
                    (done.reads() | done.readMicros() | done.writes() | done.writeMicros()) < 0);
    if (negative || millis < 0 || slice < 0) {
      throw new BadInputException("a poll has a negative figure");
    }
  }

  public LoadPoll(
      long slice,
      long millis,
      Map<String, Map<String, Work>> work,
      List<String> timeSeries,
      List<String> unknownShards,
      int unmeasured) {
    this(slice, millis, work, timeSeries, unknownShards, unmeasured, List.of(), RouterPoll.NONE);
  }

  public LoadPoll with(List<InProgress> seen) {
    return new LoadPoll(slice, millis, work, timeSeries, unknownShards, unmeasured, seen, routers);
  }

  public LoadPoll with(RouterPoll read) {
    return new LoadPoll(
        slice, millis, work, timeSeries, unknownShards, unmeasured, inProgress, read);
  }

  /** Says only that the poller is alive. */
  public static LoadPoll blank(long slice) {
    return new LoadPoll(slice, 0, Map.of(), List.of(), List.of(), 0);
  }

  /** Of its record. A day later it comes again, so that compaction keeps one day. */
  public String key() {
    return Long.toString(slice / Slices.SECONDS % PollLog.SLICES_KEPT);
  }

  public boolean knows(String shard) {
    return millis > 0 && !unknownShards.contains(shard);
  }

  public LoadPoll inSlice(long other) {
    return new LoadPoll(
        other, millis, work, timeSeries, unknownShards, unmeasured, inProgress, routers);
  }

  public List<String> busiestFirst() {
    return Work.busiestFirst(work, Work::operations, Work::micros);
  }

  /** Only the busiest collections keep their names. Each shard's total stays as it is. */
  LoadPoll bounded() {
    Map<String, Map<String, Work>> kept = new TreeMap<>();
    int cells = 0;
    for (String namespace : busiestFirst()) {
      Map<String, Work> byShard = requireNonNull(work.get(namespace));
      cells += byShard.size();
      String name =
          kept.size() < MAX_COLLECTIONS && cells <= MAX_CELLS
              ? namespace
              : Limits.OTHER_COLLECTIONS;
      Map<String, Work> into = kept.computeIfAbsent(name, key -> new TreeMap<>());
      byShard.forEach((shard, done) -> into.merge(shard, done, Work::plus));
    }
    return new LoadPoll(
        slice,
        millis,
        kept,
        timeSeries.stream().filter(kept::containsKey).toList(),
        unknownShards,
        unmeasured);
  }
}
