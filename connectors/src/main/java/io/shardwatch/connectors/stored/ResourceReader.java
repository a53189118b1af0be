package io.shardwatch.connectors.stored;

import com.mongodb.client.MongoClient;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Resources.Oplog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a sharded cluster's disks, oplog window and past migrations. */
public final class ResourceReader {
  /** Longest first: a refusal is free, so only the last try reads any oplog. */
  private static final List<Long> WINDOWS =
      Stream.of("P7D", "P2D", "P1D", "PT12H", "PT6H", "PT3H", "PT1H", "PT15M")
          .map(window -> Duration.parse(window).toSeconds())
          .toList();

  /** One part's last answer, and its epoch second. */
  private static final class Part<T> {
    private Reading<T> reading = Reading.notYet();
    private long at = Long.MAX_VALUE;

    void read(Supplier<T> read, long now) {
      Reading<T> latest = Reading.of(read);
      reading = latest.or(reading);
      at = latest.failed() ? at : now;
    }
  }

  private final ResourceReads reads;
  private final Part<Map<String, Resources.Disk>> disks = new Part<>();
  private final Part<Oplog> oplog = new Part<>();
  private final Part<Resources.History> history = new Part<>();

  public ResourceReader(MongoClient client, Scope scope) {
    this(new MongoResourceReads(new MongoReads(client), scope));
  }

  ResourceReader(ResourceReads reads) {
    this.reads = reads;
  }

  /**
   * Takes a second or two. A part that a role withholds is unknown, as is all of a plain replica
   * set. After a time-out, a part stays as this reader last read it.
   */
  public Resources read() {
    OptionalLong clock = Reading.of(reads::now).value();
    if (clock != null && clock.isPresent()) {
      long now = clock.getAsLong();
      disks.read(reads::disks, now);
      oplog.read(() -> oplogAt(now), now);
      history.read(() -> reads.history(now), now);
    }
    return parts().allMatch(part -> part.reading.failed())
        ? Resources.UNKNOWN
        : new Resources(
            disks.reading.value(),
            oplog.reading.value(),
            history.reading.value(),
            parts().mapToLong(part -> part.at).min().orElseThrow());
  }

  /** Whether every part has been read or refused, at some time. */
  boolean hasEveryAnswer() {
    return parts().noneMatch(part -> part.reading.failed());
  }

  private Stream<Part<?>> parts() {
    return Stream.of(disks, oplog, history);
  }

  private Oplog oplogAt(long now) {
    // An oplog that still has its first entry accepts any time at all.
    if (reads.oplogsReach(1)) {
      return Oplog.NEVER_ROLLED_OVER;
    }
    Long misses = null;
    for (long window : WINDOWS) {
      if (reads.oplogsReach(now - window)) {
        return new Oplog(true, window, misses);
      }
      misses = window;
    }
    return new Oplog(true, 0, misses);
  }
}
