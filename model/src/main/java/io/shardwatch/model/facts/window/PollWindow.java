package io.shardwatch.model.facts.window;

import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.PollLog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.List;

/**
 * The polls of the shard window. A poll is taken as its slice begins, so it has that whole slice in
 * which to arrive. The judge therefore never waits, and still sees live what it sees in a backlog.
 */
public final class PollWindow {
  private final PollLog polls;
  private final Scope scope;
  private final long seconds;
  private long end = Long.MIN_VALUE;
  private PolledLoad latest = PolledLoad.UNKNOWN;

  PollWindow(PollLog polls, Scope scope, long seconds) {
    this.polls = polls;
    this.scope = scope;
    this.seconds = seconds;
  }

  /** Worked out once for each slice, so that the status shows what the judge had. */
  public PolledLoad endingAt(long now, ClusterShape shape) {
    if (now != end) {
      end = now;
      List<LoadPoll> window = polls.between(now - seconds, now);
      latest =
          window.isEmpty()
              ? PolledLoad.UNKNOWN
              : PolledLoad.of(
                  window,
                  polls.between(now - PolledLoad.STEADY_SECONDS, now),
                  now,
                  shape.shards().stream().map(Shard::id).toList(),
                  scope);
    }
    return latest;
  }

  /** The first slice from that one on whose window has a poll. */
  public long firstBusyFrom(long slice) {
    return polls.firstFrom(slice + Slices.SECONDS - seconds);
  }
}
