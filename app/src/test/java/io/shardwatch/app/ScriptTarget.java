package io.shardwatch.app;

import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.Script;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.Document;

/** A collection on the real cluster: makes scripts for it, and reads what they did. */
record ScriptTarget(RealCluster cluster, String namespace) {
  private static final Map<String, Double> EVEN =
      Map.of("shard0", 1 / 3.0, "shard1", 1 / 3.0, "shard2", 1 / 3.0);

  /** Runs a command that takes the namespace, with further fields such as {@code key: {k: 1}}. */
  ScriptTarget run(String command, String fields) {
    var document = new BsonDocument(command, new BsonString(namespace));
    document.putAll(BsonDocument.parse('{' + fields + '}'));
    cluster.client().getDatabase("admin").runCommand(document);
    return this;
  }

  /** Runs a command that takes the collection's name. */
  ScriptTarget runHere(String command, String fields) {
    var name = new MongoNamespace(namespace);
    var document = new BsonDocument(command, new BsonString(name.getCollectionName()));
    document.putAll(BsonDocument.parse('{' + fields + '}'));
    cluster.client().getDatabase(name.getDatabaseName()).runCommand(document);
    return this;
  }

  ScriptTarget insert(int count, IntFunction<Document> document) {
    cluster.collection(namespace).insertMany(Load.documents(count, document));
    return this;
  }

  String script(Step... steps) {
    return script(start(), List.of(), steps);
  }

  String script(Plan.Start start, List<Risk> risks, Step... steps) {
    var effect = new Effect(0, Map.of(), Map.of(), EVEN, null, 0);
    var plan =
        new Plan(
            namespace, start, Remedy.MOVE_RANGES, List.of(steps), effect, risks, Metric.WRITES);
    return String.join("\n", Script.of(plan, KeyValues.shown())) + '\n';
  }

  Plan.Start start() {
    BsonDocument entry = entry();
    String version = cluster.admin("{buildInfo: 1}").getString("version").getValue();
    return entry == null
        ? new Plan.Start(null, null, version)
        : new Plan.Start(
            entry.getBinary("uuid").asUuid(),
            entry.containsKey("unsplittable") ? null : KeyPattern.of(entry.getDocument("key")),
            version);
  }

  /** The chunks in key order, with neighbours on one shard joined. */
  List<PlacedRange> placement() {
    return Placement.merged(
            chunks().stream()
                .map(chunk -> new PlacedRange(rangeOf(chunk), chunk.getString("shard").getValue()))
                .toList())
        .ranges();
  }

  List<BsonDocument> chunks() {
    return sorted("chunks", new BsonDocument("uuid", entry().get("uuid")));
  }

  List<ZoneRange> zones() {
    return sorted("tags", new BsonDocument("ns", new BsonString(namespace))).stream()
        .map(zone -> new ZoneRange(zone.getString("tag").getValue(), rangeOf(zone)))
        .toList();
  }

  List<String> shardsIn(String zone) {
    return config("shards")
        .distinct("_id", Filters.eq("tags", zone), String.class)
        .into(new ArrayList<>());
  }

  List<String> indexNames() {
    return cluster
        .collection(namespace)
        .listIndexes()
        .map(index -> index.getString("name"))
        .into(new ArrayList<>());
  }

  /** The details of each migration, oldest first. */
  List<BsonDocument> migrations() {
    return config("changelog")
        .find(Filters.and(Filters.eq("ns", namespace), Filters.eq("what", "moveChunk.commit")))
        .sort(Sorts.ascending("time"))
        .map(change -> change.getDocument("details"))
        .into(new ArrayList<>());
  }

  /** All that a script could change. */
  List<Object> state() {
    return List.of(start(), placement(), zones(), indexNames());
  }

  MongoCollection<BsonDocument> config(String collection) {
    return cluster.client().getDatabase("config").getCollection(collection, BsonDocument.class);
  }

  private BsonDocument entry() {
    return config("collections").find(Filters.eq(namespace)).first();
  }

  private List<BsonDocument> sorted(String collection, BsonDocument filter) {
    return config(collection).find(filter).sort(Sorts.ascending("min")).into(new ArrayList<>());
  }

  private static KeyRange rangeOf(BsonDocument bounds) {
    return new KeyRange(
        KeyValue.ofBound(bounds.getDocument("min")), KeyValue.ofBound(bounds.getDocument("max")));
  }
}
