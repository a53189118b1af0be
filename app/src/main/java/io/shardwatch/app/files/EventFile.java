package io.shardwatch.app.files;

import io.shardwatch.model.Limits;
import io.shardwatch.model.event.FeedDecoder;
import io.shardwatch.model.event.FeedRecord;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads change events, one a line. */
public final class EventFile {

  /** Takes each line that is not blank. Lines count from 1. */
  public interface Visitor {
    void accept(long line, FeedRecord record);
  }

  private EventFile() {}

  public static void read(Path file, Visitor visitor) {
    long line = 0;
    try (BufferedReader text = TextFiles.open(file)) {
      for (var lines = new BoundedLines(text); lines.next(); ) {
        line++;
        Optional<String> json = lines.line();
        if (json.isEmpty()) {
          visitor.accept(line, new FeedRecord.Malformed(Limits.TOO_LONG));
        } else if (!json.get().isBlank()) {
          visitor.accept(line, FeedDecoder.decodeLine(json.get()));
        }
      }
    } catch (EOFException e) {
      // What a killed recorder leaves. The events before the cut are still good.
      visitor.accept(line + 1, new FeedRecord.Malformed("the compressed file is cut off here"));
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
  }
}
