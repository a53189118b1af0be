package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CatalogParts;
import io.shardwatch.model.state.RecordFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A global store. It fills the process's catalog from its topic, anew at each start. */
final class CatalogStore extends HeapStore {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogStore.class);

  private final Catalog catalog;

  CatalogStore(Catalog catalog) {
    super(MonitorTopology.CATALOG_STORE);
    this.catalog = catalog;
  }

  @Override
  void restore(byte @Nullable [] key, byte @Nullable [] value) {
    if (value != null) {
      try {
        CatalogEntry entry = RecordFormat.FIRST.read(value, CatalogEntry.class);
        catalog.apply(entry);
        if (entry instanceof CatalogEntry.Part part) {
          CatalogParts.completedBy(part, catalog).ifPresent(catalog::apply);
        }
      } catch (BadInputException e) {
        LOG.warn("Skipped a record of the catalog topic: {}", e.getMessage());
      }
    } else if (key != null) {
      catalog.remove(new String(key, UTF_8));
    }
  }
}
