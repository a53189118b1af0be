package io.shardwatch.app.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.bson.BsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;

/** Writes the files that {@code replay} reads. */
public final class Recording implements AutoCloseable {
  private static final JsonWriterSettings CANONICAL =
      JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

  private final Writer events;
  private final Writer routing;
  private final Writer stored;
  private final Writer load;

  public Recording(Path directory) throws IOException {
    Path storedFile = StoredFile.beside(routingIn(directory));
    Path loadFile = LoadFile.beside(routingIn(directory));
    if (Stream.of(eventsIn(directory), routingIn(directory), storedFile, loadFile)
        .anyMatch(Files::exists)) {
      throw new BadInputException(directory + " already holds a recording; choose another --out");
    }
    Files.createDirectories(directory);
    events =
        new BufferedWriter(
            new OutputStreamWriter(
                new GZIPOutputStream(
                    Files.newOutputStream(createPrivate(eventsIn(directory))), true),
                UTF_8));
    routing = Files.newBufferedWriter(createPrivate(routingIn(directory)));
    stored = Files.newBufferedWriter(createPrivate(storedFile));
    load = Files.newBufferedWriter(createPrivate(loadFile));
  }

  public static Path eventsIn(Path directory) {
    return directory.resolve("events.jsonl.gz");
  }

  public static Path routingIn(Path directory) {
    return directory.resolve("routing.jsonl");
  }

  public void addEvent(BsonDocument event) throws IOException {
    events.append(event.toJson(CANONICAL)).append('\n');
  }

  public void addSnapshot(BsonDocument snapshot) throws IOException {
    routing.append(snapshot.toJson(CANONICAL)).append('\n').flush();
  }

  public void addStored(BsonDocument line) throws IOException {
    stored.append(line.toJson(CANONICAL)).append('\n').flush();
  }

  public void addPoll(LoadPoll poll) throws IOException {
    load.append(LoadFile.lineOf(poll).toJson()).append('\n').flush();
  }

  /** Makes the events so far readable, even if the process is then killed. */
  public void flush() throws IOException {
    events.flush();
  }

  @Override
  public void close() throws IOException {
    try (routing;
        stored;
        load) {
      events.close();
    }
  }

  /** Most of the files hold key values. */
  private static Path createPrivate(Path file) throws IOException {
    return Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }
}
