package io.shardwatch.app.files;

import io.shardwatch.app.files.ParallelParser.Piece;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.event.DumpLines;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ParsedEvent;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads events in a file's own order, each with the number of its line or its BSON document. */
final class EventReader {
  private record Numbered(ParsedEvent event, long line) {}

  private final ObjLongConsumer<ParsedEvent> each;
  private long line;

  private EventReader(ObjLongConsumer<ParsedEvent> each) {
    this.each = each;
  }

  static void read(OpenFile input, ObjLongConsumer<ParsedEvent> each) throws IOException {
    var reader = new EventReader(each);
    try {
      if (input.isBson()) {
        reader.readDocuments(input.bson());
      } else {
        reader.readLines(new BoundedLines(input.text()));
      }
    } catch (EOFException e) {
      // What a killed recorder leaves. The events before the cut are still good.
      reader.reject("the compressed file is cut off here");
    }
  }

  private void readLines(BoundedLines lines) throws IOException {
    var parser = new ParallelParser<>(() -> nextPiece(lines));
    for (Numbered next; (next = parser.next()) != null; ) {
      each.accept(next.event, next.line);
    }
  }

  private @Nullable Piece<Numbered> nextPiece(BoundedLines lines) throws IOException {
    while (lines.next()) {
      long number = ++line;
      String text = lines.line().orElse(null);
      if (text == null) {
        return new Piece<>(0, () -> new Numbered(rejected(Limits.TOO_LONG), number));
      } else if (!text.isBlank()) {
        return new Piece<>(text.length(), () -> new Numbered(DumpLines.parse(text), number));
      }
    }
    return null;
  }

  private void readDocuments(BsonFrames frames) throws IOException {
    try {
      for (byte[] bson; (bson = frames.next()) != null; ) {
        each.accept(new ParsedEvent(FeedDecoder.decode(null, bson), bson), ++line);
      }
    } catch (BadInputException damage) {
      reject(String.valueOf(damage.getMessage()));
    }
  }

  private void reject(String reason) {
    each.accept(rejected(reason), ++line);
  }

  private static ParsedEvent rejected(String reason) {
    return new ParsedEvent(new FeedRecord.Malformed(reason));
  }
}
