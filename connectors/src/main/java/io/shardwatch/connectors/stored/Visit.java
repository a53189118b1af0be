package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.util.List;

/** What one visit to a collection has found. Its details and its sample both start from this. */
record Visit(
    Watched collection,
    Reading<List<ShardSize>> sizes,
    Reading<Definition> definition,
    Reading<List<Query>> queries) {

  static Visit to(Watched collection, Reads reads, Reading<List<Query>> queries) {
    return new Visit(
        collection,
        Reading.of(() -> reads.sizes(collection)),
        Reading.of(() -> reads.definition(collection)),
        queries);
  }

  /** With an earlier visit's answer for each read that failed in this one. */
  Visit or(Visit earlier) {
    return new Visit(
        collection,
        sizes.or(earlier.sizes),
        definition.or(earlier.definition),
        queries.or(earlier.queries));
  }

  CollectionDetails details() {
    List<ShardSize> shards = sizes.value();
    Definition defined = definition.value();
    return new CollectionDetails(
        defined == null ? null : defined.indexes(),
        shards == null ? null : ShardSize.total(shards),
        queries.value(),
        defined != null && defined.collated());
  }

  /** The untracked fields that a sample should show as hashes. */
  List<String> fieldsToHash() {
    CollectionDetails details = details();
    return SampleLimits.hashedFields(
        requireNonNullElse(details.indexes(), List.of()),
        requireNonNullElse(details.queries(), List.of()),
        collection.trackedFields());
  }
}
