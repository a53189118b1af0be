package io.shardwatch.connectors.stored;

import com.mongodb.MongoException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** A cluster whose collections all hold the same, and whose reads can be made to fail. */
class FakeReads implements Reads {
  static final MongoException TIME_OUT = new MongoException(50, "operation exceeded time limit");
  static final MongoException NO_ROLE = new MongoException(13, "not authorized");
  static final Index UNIQUE_EMAIL = new Index(List.of("email"), -1, true, true);

  final Map<String, UUID> collections = new TreeMap<>();
  final Map<String, String> keys = new TreeMap<>();

  /** By the name of the read. */
  final Map<String, MongoException> failures = new HashMap<>();

  /** Each read so far, as its name and its subject. */
  final List<String> calls = new ArrayList<>();

  final Map<String, Long> documentsOf = new HashMap<>();
  long documents = 10_000;
  long orphans;
  final FakeValueReads values = new FakeValueReads();
  List<Index> indexes = List.of(UNIQUE_EMAIL);
  List<Query> queries = List.of();
  final Map<String, Long> lastLogged = new HashMap<>();
  final Set<String> timeSeries = new HashSet<>();

  /** Of every collection; null if sampling was never turned on. */
  Boolean sampling = true;

  long samplingChangedAt;

  /** The time, which each read moves on by what it takes. */
  long millis;

  final Map<String, Long> millisOf = new HashMap<>();

  /** Lets the survey work for that long. */
  void run(Survey survey, int seconds) {
    for (long end = millis + 1000L * seconds; millis < end; ) {
      if (!survey.advance()) {
        millis += 1000;
      }
    }
  }

  Survey survey(Scope scope, BiConsumer<String, CollectionDetails> details, Sampler sampler) {
    return new Survey(
        this, new Inventory(this, scope), new DetailsLog(details), sampler, () -> millis);
  }

  UUID create(String namespace) {
    UUID uuid = UUID.randomUUID();
    collections.put(namespace, uuid);
    return uuid;
  }

  UUID shard(String namespace, String key) {
    keys.put(namespace, key);
    return create(namespace);
  }

  long count(String call) {
    return calls.stream().filter(made -> made.startsWith(call)).count();
  }

  @Override
  public Overview overview() {
    called("overview", "");
    return new Overview(
        now(),
        true,
        collections.keySet().stream().map(name -> name.split("\\.", 2)[0]).distinct().toList(),
        keys.keySet().stream()
            .map(
                name ->
                    new BsonDocument("_id", new BsonString(name))
                        .append("uuid", new BsonBinary(collections.get(name)))
                        .append("key", BsonDocument.parse(keys.get(name))))
            .toList(),
        Map.copyOf(lastLogged));
  }

  @Override
  public ClusterTime now() {
    return ClusterTime.of(millis / 1000, 0);
  }

  @Override
  public List<Listed> collectionsIn(String database) {
    called("list", database);
    return collections.keySet().stream()
        .filter(name -> name.startsWith(database + '.'))
        .flatMap(
            name ->
                Listed.of(
                    database,
                    new BsonDocument("name", new BsonString(name.substring(database.length() + 1)))
                        .append(
                            "type",
                            new BsonString(timeSeries.contains(name) ? "timeseries" : "collection"))
                        .append(
                            "info",
                            new BsonDocument("uuid", new BsonBinary(collections.get(name)))))
                    .stream())
        .toList();
  }

  @Override
  public Definition definition(Watched collection) {
    called("definition", collection.namespace());
    return new Definition(indexes, true);
  }

  @Override
  public List<ShardSize> sizes(Watched collection) {
    called("sizes", collection.namespace());
    long all = documentsOf.getOrDefault(collection.namespace(), documents) + orphans;
    return List.of(new ShardSize("a", all, orphans, 100 * all, 0));
  }

  @Override
  public List<Analyzer> analyzers() {
    called("analyzers", "");
    return sampling == null
        ? List.of()
        : collections.keySet().stream()
            .map(name -> new Analyzer(name, sampling, samplingChangedAt))
            .toList();
  }

  @Override
  public Map<String, List<Query>> queries(List<Watched> sampled) {
    called(sampled.isEmpty() ? "probe" : "queries", "");
    return sampled.stream().collect(Collectors.toMap(Watched::namespace, any -> queries));
  }

  @Override
  public StoredSample sample(Watched collection, List<String> hashedFields, SampleSize size) {
    called("sample", collection.namespace());
    return new StoredSample(
        collection.namespace(),
        ClusterTime.BEGINNING,
        collection.trackedFields(),
        hashedFields,
        Collections.nCopies(
            (int) Math.min(size.rounds() * size.documents(), documents),
            new StoredSample.Document(KeyValue.LOWEST, 100)));
  }

  @Override
  public ValueReads valuesOf(Watched collection, KeyPattern key) {
    return values;
  }

  private void called(String read, String subject) {
    calls.add(read + ' ' + subject);
    millis += millisOf.getOrDefault(read, 0L);
    if (failures.containsKey(read)) {
      throw failures.get(read);
    }
  }
}
