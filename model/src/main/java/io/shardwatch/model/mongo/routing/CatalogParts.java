package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.routing.CatalogEntry.Part;
import io.shardwatch.model.state.RecordFormat;
import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Carries a catalog entry of any size, as with long bounds or many zones, in records that fit. */
public final class CatalogParts {
  private CatalogParts() {}

  /** The records' values by their keys, in order: one for most entries. */
  public static Map<String, byte[]> recordsOf(CatalogEntry entry, ClusterTime now) {
    byte[] bytes = RecordFormat.FIRST.write(entry);
    if (bytes.length <= Limits.RECORD_BYTES) {
      return Map.of(entry.key(), bytes);
    }
    List<byte[]> pieces = RecordFormat.inPieces(bytes);
    Map<String, byte[]> records = new LinkedHashMap<>();
    for (int i = 0; i < pieces.size(); i++) {
      var part = new Part(entry.key(), i, pieces.size(), pieces.get(i), now);
      records.put(part.key(), RecordFormat.FIRST.write(part));
    }
    return records;
  }

  /** The whole entry, if this is its last part and the catalog has the others. */
  public static Optional<CatalogEntry> completedBy(Part last, Catalog catalog) {
    if (last.index() != last.count() - 1) {
      return Optional.empty();
    }
    var bytes = new ByteArrayOutputStream();
    for (int i = 0; i < last.count(); i++) {
      Part part = catalog.partOf(last.whole(), i);
      if (part == null || !part.sentAt().equals(last.sentAt())) {
        // Compaction has removed it, so a later version of the entry is still to come.
        return Optional.empty();
      }
      bytes.writeBytes(part.bytes());
    }
    return Optional.of(RecordFormat.FIRST.read(bytes.toByteArray(), CatalogEntry.class));
  }
}
