package io.shardwatch.streams;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.PollLog;
import io.shardwatch.model.state.RecordFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A global store. It gives the judge the load topic's polls, which stay encoded until they are
 * asked for. Beyond a day of them or {@link #MAX_BYTES}, the oldest are forgotten.
 */
final class PollStore extends HeapStore {
  static final long MAX_BYTES = 64L << 20;

  private static final Logger LOG = LoggerFactory.getLogger(PollStore.class);

  private final PollLog polls;

  /** By slice. */
  private final NavigableMap<Long, Integer> sizes = new TreeMap<>();

  private long bytes;
  private boolean warned;

  PollStore(PollLog polls) {
    super(MonitorTopology.POLL_STORE);
    this.polls = polls;
  }

  @Override
  void restore(byte @Nullable [] key, byte @Nullable [] value) {
    LoadPoll poll = value == null ? null : readOrSkip(value);
    if (value == null || poll == null) {
      return;
    }
    bytes += value.length - requireNonNullElse(sizes.put(poll.slice(), value.length), 0);
    polls.put(poll.slice(), () -> RecordFormat.FIRST.read(value, LoadPoll.class));
    while (bytes > MAX_BYTES || sizes.size() > PollLog.SLICES_KEPT) {
      Map.Entry<Long, Integer> oldest = sizes.pollFirstEntry();
      bytes -= oldest.getValue();
      polls.remove(oldest.getKey());
    }
  }

  private @Nullable LoadPoll readOrSkip(byte[] value) {
    try {
      return RecordFormat.FIRST.read(value, LoadPoll.class);
    } catch (BadInputException e) {
      if (!warned) {
        LOG.warn("Skipped a record of the load topic, as will be any like it: {}", e.getMessage());
      }
      warned = true;
      return null;
    }
  }
}
