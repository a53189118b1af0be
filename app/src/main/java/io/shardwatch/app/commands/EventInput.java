package io.shardwatch.app.commands;

import io.shardwatch.app.files.EventFile;
import io.shardwatch.app.output.ProgressLine;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Limits;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.mongo.event.FeedRecord;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Feeds an events file to a replay, with progress and a report of the lines that it rejects. */
final class EventInput {
  private static final int MAX_LINES_REPORTED = 100;
  private static final int PROGRESS_EVERY_LINES = 1024;

  record RejectedLine(long line, String reason) {}

  private final Path file;
  private final Terminal terminal;
  private final Consumer<FeedRecord> listener;

  /** The first few in the file, by line. */
  private final NavigableMap<Long, RejectedLine> rejected = new TreeMap<>();

  EventInput(Path file, Terminal terminal) {
    this(file, terminal, record -> {});
  }

  /**
   * @param listener also gets every record
   */
  EventInput(Path file, Terminal terminal, Consumer<FeedRecord> listener) {
    this.listener = listener;
    this.file = file;
    this.terminal = terminal;
  }

  /** Refuses a file in which no write could be counted. */
  Status playInto(Replay replay) {
    return play(replay, false);
  }

  /** Also takes a recording of an idle cluster. */
  Status playEvenIfIdle(Replay replay) {
    return play(replay, true);
  }

  private Status play(Replay replay, boolean mayBeIdle) {
    try (var progress = new ProgressLine(terminal.err())) {
      EventFile.read(file, new Player(replay, progress));
    }
    Status status = replay.finish();
    if (status.events().counted() == 0
        && !(mayBeIdle && rejected.isEmpty() && status.events().unrouted() == 0)) {
      throw new BadInputException(
          file + " holds no usable event: " + whyNothingCounted(status.events()));
    }
    rejectedLines()
        .forEach(
            line -> terminal.note(file + ", line " + line.line + ": rejected: " + line.reason));
    if (status.untrackedWrites() > 0) {
      terminal.note(Limits.TOO_MANY_COLLECTIONS);
    }
    long unreported = status.events().skipped().rejected() - rejected.size();
    if (unreported > 0) {
      terminal.note(file + ": " + Figures.plural(unreported, "more line") + " rejected");
    }
    return status;
  }

  List<RejectedLine> rejectedLines() {
    return List.copyOf(rejected.values());
  }

  private void reject(long line, String reason) {
    rejected.put(line, new RejectedLine(line, reason));
    if (rejected.size() > MAX_LINES_REPORTED) {
      rejected.pollLastEntry();
    }
  }

  private String whyNothingCounted(EventCounts events) {
    if (events.unrouted() > 0) {
      return "the routing file knows none of its databases; check that both files come from one"
          + " cluster";
    }
    if (!rejected.isEmpty()) {
      RejectedLine first = rejectedLines().get(0);
      return "line " + first.line + ": " + first.reason;
    }
    return events.read() == 0
        ? "it is empty"
        : "none is an insert, update, replace or delete in a watched collection";
  }

  private final class Player implements EventFile.Visitor {
    private final Replay replay;
    private final ProgressLine progress;
    private long played;

    Player(Replay replay, ProgressLine progress) {
      this.replay = replay;
      this.progress = progress;
    }

    @Override
    public void reading(long line) {
      if (line % PROGRESS_EVERY_LINES == 1) {
        progress.show(() -> "Reading line " + Figures.count((double) line));
      }
    }

    @Override
    public void accept(long line, FeedRecord record) {
      if (record instanceof FeedRecord.Malformed malformed) {
        reject(line, malformed.reason());
      }
      replay.accept(record);
      listener.accept(record);
      if (played++ % PROGRESS_EVERY_LINES == 0 && record instanceof FeedRecord.Write write) {
        progress.show(
            () ->
                "Replaying event "
                    + Figures.count((double) played)
                    + ", at "
                    + Instant.ofEpochSecond(write.time().seconds()));
      }
    }
  }
}
