package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;

/** Reads snapshots of the {@code config} database, and what a recording has saved beside them. */
public final class RoutingFile {
  private RoutingFile() {}

  public static Catalog read(Path file) {
    if (Files.isDirectory(file)) {
      return Catalog.of(List.of(ConfigDump.read(file)));
    }
    List<Snapshot> snapshots = new ArrayList<>();
    Map<Chunk, Chunk> known = new HashMap<>();
    DocumentFile.read(file, Content.ROUTING, document -> snapshots.add(parse(document, known)));
    if (snapshots.isEmpty()) {
      throw new BadInputException(file + " holds no routing snapshot; " + Content.ROUTING.advice);
    }
    Catalog catalog = Catalog.of(snapshots);
    Path stored = StoredFile.beside(file);
    if (Files.exists(stored)) {
      StoredFile.readInto(stored, catalog);
    }
    Path load = LoadFile.beside(file);
    if (Files.exists(load)) {
      LoadFile.readInto(load, catalog.polls());
    }
    return catalog;
  }

  private static Snapshot parse(BsonDocument document, Map<Chunk, Chunk> known) {
    if (document.containsKey("lastmod")) {
      throw new BadInputException(
          "it is from config.chunks or config.collections alone; " + Content.ROUTING.advice);
    }
    return Snapshot.parse(document, known);
  }
}
