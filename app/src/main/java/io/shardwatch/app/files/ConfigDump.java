package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;

/** Reads the folder that mongodump writes for the {@code config} database, as one snapshot. */
final class ConfigDump {
  private static final List<String> REQUIRED =
      List.of("shards", "databases", "collections", "chunks");
  private static final List<String> OPTIONAL = List.of("tags", "settings");

  private ConfigDump() {}

  static Snapshot read(Path folder) {
    var snapshot = new BsonDocument();
    for (String name : REQUIRED) {
      Path file =
          fileOf(folder, name)
              .orElseThrow(
                  () ->
                      new BadInputException(
                          folder + " has no " + name + ".bson; " + Content.ROUTING.advice));
      snapshot.put(name, documentsIn(file));
    }
    for (String name : OPTIONAL) {
      fileOf(folder, name).ifPresent(file -> snapshot.put(name, documentsIn(file)));
    }
    try {
      // A dump does not say when it was taken, but it was after every time that it holds.
      return Snapshot.parse(
          snapshot.append(
              "at",
              timesIn(snapshot).max(Comparator.naturalOrder()).orElseGet(BsonTimestamp::new)));
    } catch (BadInputException e) {
      throw new BadInputException(folder + ": " + e.getMessage(), e);
    }
  }

  private static Optional<Path> fileOf(Path folder, String collection) {
    return Stream.of(".bson", ".bson.gz")
        .map(ending -> folder.resolve(collection + ending))
        .filter(Files::exists)
        .findFirst();
  }

  private static BsonArray documentsIn(Path file) {
    var documents = new BsonArray();
    DocumentFile.read(file, document -> documents.add(DocumentFile.compact(document)));
    return documents;
  }

  /** The bounds of ranges are left out, since a timestamp there is a user's value. */
  private static Stream<BsonTimestamp> timesIn(BsonValue value) {
    return switch (value.getBsonType()) {
      case TIMESTAMP -> Stream.of(value.asTimestamp());
      case ARRAY -> value.asArray().stream().flatMap(ConfigDump::timesIn);
      case DOCUMENT ->
          value.asDocument().entrySet().stream()
              .filter(field -> !field.getKey().equals("min") && !field.getKey().equals("max"))
              .flatMap(field -> timesIn(field.getValue()));
      default -> Stream.empty();
    };
  }
}
