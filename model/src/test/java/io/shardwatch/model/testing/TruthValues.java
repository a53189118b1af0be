package io.shardwatch.model.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Values of every type, in the order in which a real server sorted them. */
public final class TruthValues {
  private TruthValues() {}

  public static List<BsonValue> all() {
    try {
      return Files.readAllLines(
              Path.of(System.getProperty("project.root"), "testdata", "values.jsonl"))
          .stream()
          .map(line -> BsonDocument.parse(line).get("value"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
