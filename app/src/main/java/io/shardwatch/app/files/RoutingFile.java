package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.key.BsonBytes;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.Snapshot;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonType;
import org.bson.json.JsonReader;

/** Reads snapshots of the {@code config} database: one after another, or in an array. */
public final class RoutingFile {
  private RoutingFile() {}

  public static Catalog read(Path file) {
    List<Snapshot> snapshots = new ArrayList<>();
    try (Reader text = TextFiles.open(file)) {
      readAll(new JsonReader(text), snapshots);
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    } catch (BadInputException e) {
      throw new BadInputException(
          file + ", snapshot " + (snapshots.size() + 1) + ": " + e.getMessage(), e);
    } catch (RuntimeException | StackOverflowError e) {
      throw new BadInputException(
          file
              + ", snapshot "
              + (snapshots.size() + 1)
              + ": not a complete Extended JSON document ("
              + e.getMessage()
              + ")",
          e);
    }
    if (snapshots.isEmpty()) {
      throw new BadInputException(
          file + " holds no routing snapshot; 'shardwatch record' writes them");
    }
    return Catalog.of(snapshots);
  }

  private static void readAll(JsonReader json, List<Snapshot> snapshots) {
    while (json.readBsonType() != BsonType.END_OF_DOCUMENT) {
      if (json.getCurrentBsonType() == BsonType.ARRAY) {
        json.readStartArray();
        readAll(json, snapshots);
        json.readEndArray();
      } else {
        snapshots.add(Snapshot.parse(BsonBytes.read(json)));
      }
    }
  }
}
