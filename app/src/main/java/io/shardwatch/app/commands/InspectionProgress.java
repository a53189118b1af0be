package io.shardwatch.app.commands;

import io.shardwatch.app.mongo.Inspector;
import io.shardwatch.app.output.ProgressLine;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import java.time.Duration;
import java.util.function.Consumer;

/** Shows how a look is going: as a line that rewrites itself, or else as an occasional note. */
final class InspectionProgress implements Consumer<Inspector.Progress>, AutoCloseable {
  private static final long NOTE_EVERY_SECONDS = 20;

  private final Terminal terminal;
  private final ProgressLine line;
  private long noteAt;

  InspectionProgress(Terminal terminal) {
    this.terminal = terminal;
    line = new ProgressLine(terminal.err());
  }

  /** Refuses a time that is too long to be called a look. */
  static Duration checked(Duration duration) {
    if (duration.toSeconds() < 1 || duration.compareTo(Inspector.MAX_DURATION) > 0) {
      throw new BadInputException("--duration is from 1s to 10m; for longer, run watch or record");
    }
    return duration;
  }

  @Override
  public void accept(Inspector.Progress progress) {
    String text =
        "Listened %d of %d s (%s), and read %s of %s"
            .formatted(
                progress.secondsHeard(),
                progress.seconds(),
                Figures.plural(progress.events(), "event"),
                Figures.count(progress.read()),
                Figures.plural(progress.collections(), "collection"));
    if (line.isShown()) {
      line.show(() -> text);
    } else if (progress.secondsHeard() >= noteAt) {
      noteAt = progress.secondsHeard() + NOTE_EVERY_SECONDS;
      terminal.note(text + '.');
    }
  }

  @Override
  public void close() {
    line.close();
  }
}
