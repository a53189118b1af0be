package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import io.shardwatch.model.key.BoundedJsonReader;
import io.shardwatch.model.key.BsonBytes;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.io.input.ProxyReader;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.json.JsonReader;

/** Streams the Extended JSON documents of a file: one after another, or in an array. */
public final class JsonDocuments {
  private JsonDocuments() {}

  /**
   * @param noun what each document is, for messages
   */
  public static void read(Path file, String noun, Consumer<BsonDocument> each) {
    read(file, noun, Limits.LENGTH, each);
  }

  /**
   * @param maxLength of each document, in characters
   */
  static void read(Path file, String noun, int maxLength, Consumer<BsonDocument> each) {
    var done = new AtomicLong();
    try (var text = new Rationed(TextFiles.open(file), maxLength)) {
      readAll(
          new BoundedJsonReader(text),
          each.andThen(
              document -> {
                done.incrementAndGet();
                text.used = 0;
              }));
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    } catch (BadInputException e) {
      throw new BadInputException(
          file + ", " + noun + " " + (done.get() + 1) + ": " + e.getMessage(), e);
    } catch (RuntimeException e) {
      throw new BadInputException(
          file
              + ", "
              + noun
              + " "
              + (done.get() + 1)
              + ": not a complete Extended JSON document ("
              + e.getMessage()
              + ")",
          e);
    }
  }

  private static void readAll(JsonReader json, Consumer<BsonDocument> each) {
    while (json.readBsonType() != BsonType.END_OF_DOCUMENT) {
      if (json.getCurrentBsonType() == BsonType.ARRAY) {
        json.readStartArray();
        readAll(json, each);
        json.readEndArray();
      } else {
        each.accept(BsonBytes.read(json));
      }
    }
  }

  private static final class Rationed extends ProxyReader {
    private final int limit;
    private long used;

    Rationed(Reader text, int limit) {
      super(text);
      this.limit = limit;
    }

    @Override
    protected void afterRead(int characters) {
      used += characters;
      if (used > limit) {
        throw new BadInputException(Limits.longerThan(limit));
      }
    }
  }
}
