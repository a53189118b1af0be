package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.event.DumpLines;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ParsedEvent;
import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;
import java.util.function.ObjLongConsumer;

/** Reads events in a file's own order, each with the number of its line or its BSON document. */
final class EventReader {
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
    while (lines.next()) {
      Optional<String> text = lines.line();
      if (text.isEmpty()) {
        reject(Limits.TOO_LONG);
      } else if (text.get().isBlank()) {
        line++;
      } else {
        each.accept(DumpLines.parse(text.get()), ++line);
      }
    }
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
    each.accept(new ParsedEvent(new FeedRecord.Malformed(reason)), ++line);
  }
}
