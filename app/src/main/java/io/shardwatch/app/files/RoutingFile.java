package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads snapshots of the {@code config} database. */
public final class RoutingFile {
  /** Enough for two million chunks. */
  private static final int MAX_SNAPSHOT_LENGTH = 1 << 30;

  private RoutingFile() {}

  public static Catalog read(Path file) {
    List<Snapshot> snapshots = new ArrayList<>();
    JsonDocuments.read(
        file, "snapshot", MAX_SNAPSHOT_LENGTH, document -> snapshots.add(Snapshot.parse(document)));
    if (snapshots.isEmpty()) {
      throw new BadInputException(
          file + " holds no routing snapshot; 'shardwatch record' writes them");
    }
    return Catalog.of(snapshots);
  }
}
