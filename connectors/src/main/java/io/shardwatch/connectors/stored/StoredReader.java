package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoClient;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.StoredCollection;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Reads each collection once, with the catalog connector's reads and within their limits. */
public final class StoredReader {
  /** As many as the catalog connector samples. */
  public static final int USUAL_DOCUMENTS = SampleLimits.DOCUMENTS;

  private final Reads reads;
  private final Map<String, Watched> collections;
  private final QueryPoll queries;

  /** Lists the collections in scope, and reads their sampled queries. */
  public StoredReader(MongoClient client, Scope scope) {
    reads = new MongoReads(client);
    collections = new Inventory(reads, scope).listAll();
    queries = new QueryPoll(reads, LoadPoller::millis);
    queries.advance(collections);
  }

  /** Those with a shard key or a candidate come first, in case time runs out. */
  public List<String> namespaces() {
    return collections.values().stream()
        .sorted(
            Comparator.<Watched, Boolean>comparing(collection -> !collection.hasKey())
                .thenComparing(Watched::namespace))
        .map(Watched::namespace)
        .toList();
  }

  /**
   * A part that is withheld or times out is unknown. A collection without a shard key or a
   * candidate is sampled only if it is large.
   *
   * @param documents how many to sample, if the limits allow
   */
  public StoredCollection read(String namespace, int documents) {
    Watched collection = requireNonNull(collections.get(namespace));
    Visit visit = Visit.to(collection, reads, queries.of(namespace));
    List<ShardSize> shards = visit.sizes().value();
    CollectionDetails details = visit.details();
    if (shards == null
        || !(collection.hasKey()
            || ShardSize.total(shards).dataBytes() >= Storage.DEFAULT_CHUNK_BYTES)) {
      return new StoredCollection(namespace, details, null);
    }
    SampleSize size = SampleSize.of(shards, documents);
    StoredSample sample =
        size.equals(SampleSize.NONE)
            ? null
            : Reading.of(() -> reads.sample(collection, visit.fieldsToHash(), size)).value();
    return new StoredCollection(
        namespace,
        details,
        sample == null ? null : ValueProbe.complete(sample, collection, shards, reads));
  }
}
