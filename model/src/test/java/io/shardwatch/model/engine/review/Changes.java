package io.shardwatch.model.engine.review;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.BsonDocument;

/** Reviews with given plans, of 4 GB under {@code {k: 1}} on four shards, in chunks of 1 MB. */
public final class Changes {
  public static final long MB = 1 << 20;
  public static final long GB = 1 << 30;
  public static final long NOW = ModelCluster.START;
  public static final KeyPattern REFINED = KeyPattern.parse("{k: 1, _id: 'hashed'}");
  public static final KeyPattern HASHED = KeyPattern.parse("{k: 'hashed'}");
  private static final CollectionEvidence PLAYED = played();

  public final List<CollectionDetails.Query> queries = new ArrayList<>();
  public String namespace = "db.c";
  public String version = "8.0.4";
  public long shardAge = 30 * 86_400;
  public CollectionDetails.Sizes sizes = new CollectionDetails.Sizes(4 * GB, GB, null);
  public Map<String, Resources.Disk> disks;
  public Resources.Oplog oplog;
  public Resources.History history;

  public Changes read(String filter, double count) {
    queries.add(CollectionDetails.Query.of(BsonDocument.parse(filter), null, false, null, count));
    return this;
  }

  public Changes write(String filter, CollectionDetails.WriteKind kind, double count) {
    queries.add(CollectionDetails.Query.of(BsonDocument.parse(filter), null, true, kind, count));
    return this;
  }

  public static Step move(int from, int to, String shard) {
    return new Step.MoveRange(
        new KeyRange(ModelCollection.at(from), ModelCollection.at(to)), "shard0", shard);
  }

  public Review reshard() {
    return review(
        Remedy.RESHARD,
        4 * GB,
        List.of(Risk.COPIES_THE_COLLECTION),
        new Step.Reshard(HASHED, List.of(), PLAYED.placement().ranges()));
  }

  public Review refine() {
    return review(Remedy.REFINE, 0, List.of(Risk.WRITES_MAY_FAIL), new Step.Refine(REFINED));
  }

  public Review review(Cure cure, long bytesMoved, List<Risk> risks, Step... steps) {
    CollectionRouting routing = PLAYED.routing();
    List<Shard> shards =
        routing.shape().shards().stream()
            .map(old -> new Shard(old.id(), List.of(), false, ClusterTime.of(NOW - shardAge, 0)))
            .toList();
    var collection =
        new CollectionEvidence(
            namespace,
            PLAYED.traffic(),
            PLAYED.tracked(),
            PLAYED.rates(),
            new CollectionRouting(
                new ClusterShape(shards, Set.of(), false, true, version),
                routing.layout(),
                routing.placement(),
                routing.lastMove(),
                new Resources(disks, oplog, history, NOW),
                routing.now()),
            new CollectionDetails(null, sizes, queries, false),
            PLAYED.sample(),
            null,
            List.of(REFINED, HASHED),
            PLAYED.limits(),
            PLAYED.updates());
    var plan =
        new Plan(
            namespace,
            new Plan.Start(null, collection.currentKey(), version),
            cure,
            List.of(steps),
            new Effect(0, Map.of(), Map.of(), Map.of(), sizes == null ? null : bytesMoved, 0),
            risks,
            Metric.WRITES);
    return new Review(KeyChoice.among(collection, List.of()), Advice.of(plan), List.of());
  }

  private static CollectionEvidence played() {
    ModelCluster cluster = ModelCluster.ofFour();
    ModelCollection collection =
        cluster.sharded("db.c", "{k: 1}").stores(80, 0, 4000).writes(40, 0, 4000);
    return cluster.play(60).reviewInput(collection).whole();
  }
}
