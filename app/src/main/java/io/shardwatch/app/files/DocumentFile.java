package io.shardwatch.app.files;

import io.shardwatch.app.files.ParallelParser.Piece;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.BsonCursor;
import io.shardwatch.model.mongo.key.ExtendedJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.bson.BSONException;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Streams the documents of a file: BSON, or Extended JSON one after another or in an array. */
public final class DocumentFile {

  private DocumentFile() {}

  public static void read(Path file, Consumer<BsonDocument> each) {
    read(file, Content.DOCUMENTS, each);
  }

  static void read(Path file, Content content, Consumer<BsonDocument> each) {
    if (Files.isDirectory(file)) {
      throw new BadInputException(file + " is a folder; " + content.advice);
    }
    try (var input = new OpenFile(file)) {
      read(file, input, content, each);
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
  }

  static void read(Path file, OpenFile input, Content content, Consumer<BsonDocument> each)
      throws IOException {
    Source<BsonDocument> source = input.isBson() ? ofBson(input.bson()) : ofJson(input, content);
    long number = 1;
    try {
      for (BsonDocument document; (document = source.next()) != null; number++) {
        each.accept(document);
      }
    } catch (BadInputException | BSONException e) {
      String reason = e instanceof BSONException ? "a field has the wrong type" : e.getMessage();
      throw new BadInputException(file + ", " + content.noun + " " + number + ": " + reason, e);
    }
  }

  private static Source<BsonDocument> ofBson(BsonFrames frames) {
    return () -> {
      byte[] bson = frames.next();
      return bson == null
          ? null
          : parsed(
              () -> new BsonCursor(bson, 0, bson.length).readDocument(),
              () -> "its BSON is damaged");
    };
  }

  private static Source<BsonDocument> ofJson(OpenFile input, Content content) throws IOException {
    var frames = new JsonFrames(input.text(), content.maxLength);
    var parser = new ParallelParser<>(() -> nextPiece(frames, content));
    return () -> {
      try {
        return parser.next();
      } catch (BadInputException e) {
        Optional<String> form = input.diagnosis(content);
        throw form.isPresent() ? new BadInputException(form.get(), e) : e;
      }
    };
  }

  private static @Nullable Piece<BsonDocument> nextPiece(JsonFrames frames, Content content)
      throws IOException {
    var chunks = new BsonArray();
    Consumer<String> addChunk = chunk -> chunks.add(compact(documentOf(chunk, frames.firstLine())));
    String json = frames.next(content == Content.ROUTING ? addChunk : null);
    if (json == null) {
      return null;
    }
    long line = frames.firstLine();
    return new Piece<>(
        frames.length(),
        () -> {
          BsonDocument document = documentOf(json, line);
          return chunks.isEmpty() ? document : document.append("chunks", chunks);
        });
  }

  /** As bytes, a chunk takes a fraction of the memory. */
  static BsonDocument compact(BsonDocument document) {
    return new RawBsonDocument(BsonBytes.of(document));
  }

  private static BsonDocument documentOf(String json, long line) {
    return parsed(
        () -> ExtendedJson.parse(json).asDocument(),
        () ->
            "not a complete Extended JSON document, or a typed value in it is malformed (it starts"
                + " on line %d)".formatted(line));
  }

  /** The parsers throw many types, and their messages quote the input, which may be private. */
  private static BsonDocument parsed(Supplier<BsonDocument> parser, Supplier<String> otherwise) {
    try {
      return parser.get();
    } catch (BadInputException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new BadInputException(otherwise.get());
    }
  }
}
