package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import org.jspecify.annotations.Nullable;

/**
 * What one look at a collection has read.
 *
 * @param sample null if none was taken
 */
public record StoredCollection(
    String namespace, CollectionDetails details, @Nullable StoredSample sample) {

  public void addTo(Catalog catalog) {
    catalog.apply(new CatalogEntry.Details(namespace, details, ClusterTime.BEGINNING));
    catalog.putSample(namespace, () -> sample);
  }
}
