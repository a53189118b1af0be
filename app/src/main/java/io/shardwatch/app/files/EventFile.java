package io.shardwatch.app.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ParsedEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Reads change events in time order, whatever the order of the file. */
public final class EventFile {
  /** For sorting. The rest of the heap is for the replay. */
  private static final long MAX_HEAP_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** Takes each line that is not blank. Lines count from 1. */
  public interface Visitor {
    void accept(long line, FeedRecord record);

    /** Progress through the file, all of which is read before the first record is passed on. */
    default void reading(long line) {}
  }

  private final ExternalSort events;
  private final ExternalSort malformed;
  private final Strays strays = new Strays();

  private EventFile(ExternalSort events, ExternalSort malformed) {
    this.events = events;
    this.malformed = malformed;
  }

  public static void read(Path file, Visitor visitor) {
    var scratch = Path.of(System.getProperty("java.io.tmpdir"));
    try (var input = new OpenFile(file);
        var events = new ExternalSort(scratch, MAX_HEAP_BYTES);
        var malformed = new ExternalSort(scratch, MAX_HEAP_BYTES)) {
      var sorted = new EventFile(events, malformed);
      EventReader.read(
          input,
          (event, line) -> {
            sorted.add(event, line);
            visitor.reading(line);
          });
      if (sorted.strays.lastTrustedTime().equals(ClusterTime.BEGINNING)) {
        Optional<String> form = input.diagnosis(Content.EVENTS);
        if (form.isPresent()) {
          throw new BadInputException(file + " holds no usable event: " + form.get());
        }
      }
      sorted.playTo(visitor);
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
  }

  private void add(ParsedEvent event, long line) {
    if (event.record() instanceof FeedRecord.Malformed rejected) {
      byte[] key = ByteBuffer.allocate(Long.BYTES).putLong(line).array();
      malformed.add(new SortEntry(key, rejected.reason().getBytes(UTF_8), line));
      return;
    }
    SortEntry entry = EventOrder.entryOf(event, line);
    events.add(entry);
    ClusterTime time = EventOrder.timeOf(entry);
    if (time.isAfter(ClusterTime.BEGINNING)) {
      strays.see(time);
    }
  }

  /**
   * Malformed lines have no time, so they are spread evenly among the events. Every window then
   * sees the share of the file that is missing, wherever those lines stood.
   */
  private void playTo(Visitor visitor) {
    ClusterTime lastTrusted = strays.lastTrustedTime();
    long owed = 0;
    for (SortEntry entry; (entry = events.next()) != null; ) {
      ClusterTime time = EventOrder.timeOf(entry);
      visitor.accept(
          entry.line(),
          time.isAfter(lastTrusted) ? stray(time, lastTrusted) : EventOrder.recordOf(entry));
      for (owed += malformed.size(); owed >= events.size(); owed -= events.size()) {
        playMalformed(requireNonNull(malformed.next()), visitor);
      }
    }
    for (SortEntry entry; (entry = malformed.next()) != null; ) {
      playMalformed(entry, visitor);
    }
  }

  private static void playMalformed(SortEntry entry, Visitor visitor) {
    visitor.accept(entry.line(), new FeedRecord.Malformed(new String(entry.value(), UTF_8)));
  }

  private static FeedRecord stray(ClusterTime time, ClusterTime lastTrusted) {
    return new FeedRecord.Malformed(
        "its time, "
            + Instant.ofEpochSecond(time.seconds())
            + ", is far ahead of the other events, which end at "
            + Instant.ofEpochSecond(lastTrusted.seconds()));
  }
}
