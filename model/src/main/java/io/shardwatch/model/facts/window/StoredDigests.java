package io.shardwatch.model.facts.window;

import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each collection's stored values. A sample is slow to decode, so that is done once for each. */
public final class StoredDigests {
  private record Digest(long version, KeyPattern key, @Nullable StoredValues values) {}

  private final Catalog catalog;
  private final Map<String, Digest> digests = new HashMap<>();

  StoredDigests(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Null without sizes and a sample, or with one that lacks a field of the key. */
  public @Nullable StoredValues of(CatalogEntry.Layout layout) {
    String namespace = layout.namespace();
    long version = catalog.sampleVersionOf(namespace);
    CollectionDetails details = catalog.detailsOf(namespace);
    CollectionDetails.Sizes sizes = details == null ? null : details.sizes();
    if (version == 0 || sizes == null) {
      return null;
    }
    Digest digest = digests.get(namespace);
    if (digest == null || digest.version != version || !digest.key.equals(layout.pattern())) {
      StoredValues values =
          Optional.ofNullable(catalog.sampleOf(namespace))
              .filter(sample -> sample.fields().containsAll(layout.pattern().fields()))
              .flatMap(
                  sample -> StoredValues.of(layout.pattern(), sample, (double) sizes.dataBytes()))
              .orElse(null);
      digest = new Digest(version, layout.pattern(), values);
      digests.put(namespace, digest);
    }
    return digest.values;
  }

  public void keepOnly(Set<String> namespaces) {
    digests.keySet().retainAll(namespaces);
  }
}
