package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one tenant stores in all of its collections, by their samples.
 *
 * @param margin the true size is within this of {@code bytes}, where it is complete
 * @param complete false where one of those collections has no sample, and so is left out
 */
public record TenantSize(double bytes, double margin, boolean complete) {
  /** Decoding a sample is slow, so only the largest collections are read. */
  private static final int MAX_COLLECTIONS = 100;

  /**
   * Without the tenants of a field that no sample has.
   *
   * @param joinedFields the name under which each of these fields is counted
   */
  public static Map<Source, TenantSize> of(
      Set<Source> tenants, Catalog catalog, Map<String, String> joinedFields) {
    Map<Source, TenantSize> sizes = new HashMap<>();
    Set<String> incomplete = new HashSet<>();
    Set<String> fields = tenants.stream().map(Source::name).collect(Collectors.toSet());
    int read = 0;
    for (CatalogEntry.Layout layout :
        Sorting.by(catalog.shardedAt(catalog.completeAsOf()), one -> -bytesOf(one, catalog))) {
      String first = layout.pattern().fields().get(0);
      String field = joinedFields.getOrDefault(first, first);
      long bytes = bytesOf(layout, catalog);
      if (!fields.contains(field) || bytes == 0) {
        continue;
      }
      List<Weighted> documents =
          Optional.ofNullable(
                  bytes > 0 && read++ < MAX_COLLECTIONS
                      ? catalog.sampleOf(layout.namespace())
                      : null)
              .flatMap(
                  sample ->
                      StoredEvidence.of(new KeyPattern(List.of(first), -1), sample, (double) bytes))
              .map(StoredEvidence::documents)
              .orElse(List.of());
      if (documents.isEmpty()) {
        incomplete.add(field);
        continue;
      }
      Map<KeyValue, List<Weighted>> byValue =
          documents.stream().collect(Collectors.groupingBy(Weighted::position));
      tenants.stream()
          .filter(tenant -> tenant.name().equals(field))
          .forEach(
              tenant ->
                  sizes.merge(
                      tenant,
                      sampled(
                          byValue.getOrDefault(tenant.value(), List.of()),
                          (double) bytes / documents.size()),
                      TenantSize::plus));
    }
    sizes.replaceAll(
        (tenant, size) ->
            new TenantSize(size.bytes, size.margin, !incomplete.contains(tenant.name())));
    return sizes;
  }

  /**
   * @param perDocument what a sampled document stands for, which bounds a tenant that has none
   */
  private static TenantSize sampled(List<Weighted> documents, double perDocument) {
    double squares = documents.stream().mapToDouble(one -> one.weight() * one.weight()).sum();
    return new TenantSize(
        documents.stream().mapToDouble(Weighted::weight).sum(),
        StoredValues.STANDARD_ERRORS * Math.sqrt(squares + perDocument * perDocument),
        true);
  }

  private TenantSize plus(TenantSize other) {
    return new TenantSize(bytes + other.bytes, Math.hypot(margin, other.margin), true);
  }

  /** -1 where it is not known. */
  private static long bytesOf(CatalogEntry.Layout layout, Catalog catalog) {
    CollectionDetails details = catalog.detailsOf(layout.namespace());
    return details == null || details.sizes() == null ? -1 : details.sizes().dataBytes();
  }
}
