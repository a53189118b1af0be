package io.shardwatch.model.testing;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.FeedExcerpt;
import io.shardwatch.model.engine.JudgeView;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.check.BalancerLog;
import io.shardwatch.model.engine.check.Inspection;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.RouterPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.bson.BsonDocument;

/**
 * A cluster with stored data, which feeds the real fold and judge, and on which plans can be
 * carried out. Shard i starts with the values of {@code k} from {@code 1000 * i}.
 */
public final class ModelCluster {
  public static final long START = 1_800_000_000;

  public final List<ModelCollection> collections = new ArrayList<>();

  private final List<Shard> shards = new ArrayList<>();
  private final Catalog catalog = new Catalog();
  private final Reviews reviews = new Reviews(Shelves.onHeap());
  private final SplittableRandom random;
  private String version = "8.0.4";
  private String featureVersion;
  private RuleSettings settings = RuleSettings.DEFAULT;
  public Scope scope = Scope.ALL;
  private Replay replay;
  private boolean polling = true;
  private RouterPoll routers = RouterPoll.NONE;
  private long now = START;

  /**
   * @param zones one entry for each shard; empty for a shard in no zone
   */
  public ModelCluster(long seed, String... zones) {
    random = new SplittableRandom(seed);
    for (String zone : zones) {
      shards.add(
          new Shard(
              "shard" + shards.size(),
              zone.isEmpty() ? List.of() : List.of(zone),
              false,
              ClusterTime.BEGINNING));
    }
  }

  public static ModelCluster ofFour() {
    return new ModelCluster(1, "", "", "", "");
  }

  public ModelCluster version(String other) {
    version = other;
    return this;
  }

  public ModelCluster featureVersion(String other) {
    featureVersion = other;
    return this;
  }

  public ModelCluster settings(RuleSettings other) {
    settings = other;
    return this;
  }

  public ModelCluster tracking(String namespace, KeyPattern key) {
    scope = new Scope(List.of(), List.of(), Map.of(namespace, List.of(key)));
    return this;
  }

  public ModelCollection sharded(String namespace, String key) {
    List<PlacedRange> ranges = new ArrayList<>();
    for (int i = 0; i < shards.size(); i++) {
      KeyValue min = i == 0 ? KeyValue.LOWEST : ModelCollection.at(1000 * i);
      KeyValue max =
          i == shards.size() - 1 ? KeyRange.ALL.max() : ModelCollection.at(1000 * (i + 1));
      ranges.add(new PlacedRange(new KeyRange(min, max), shards.get(i).id()));
    }
    return add(
        new ModelCollection(
            namespace, KeyPattern.parse(key), new Placement(ranges), random.split()));
  }

  /** On shard0. */
  public ModelCollection unsharded(String namespace) {
    return add(new ModelCollection(namespace, null, Placement.allOn("shard0"), random.split()));
  }

  public ClusterShape shape() {
    return new ClusterShape(shards, Set.of(), false, true, version);
  }

  public ModelCluster play(int seconds) {
    if (replay == null) {
      publishAll();
      replay = new Replay(catalog, scope, settings, reviews::accept);
    }
    write(seconds, replay::accept);
    return this;
  }

  /** What {@code check} would read in that time, in place of a monitor. */
  public Inspection inspection(int seconds, BalancerLog balancer) {
    publishAll();
    List<Summary> summaries = new ArrayList<>();
    var fold = new Fold("look", catalog, Scope.ALL, Shelves.onHeap(), summaries::add);
    long from = now;
    write(seconds, record -> fold.accept(record, 0));
    fold.finish();
    return new Inspection(
        catalog,
        Scope.ALL,
        collections.stream().map(collection -> collection.namespace).toList(),
        FeedExcerpt.of(summaries, from, now),
        balancer);
  }

  private void publishAll() {
    catalog.apply(
        new CatalogEntry.Progress(new ClusterTime(Long.MAX_VALUE), ClusterTime.BEGINNING));
    catalog.apply(
        new CatalogEntry.Membership(ClusterTime.BEGINNING, shards, true, version, featureVersion));
    catalog.apply(new CatalogEntry.Primary("db", ClusterTime.BEGINNING, "shard0"));
    collections.forEach(collection -> publish(collection, ClusterTime.of(START - 100, 0)));
  }

  private void write(int seconds, Consumer<FeedRecord> feed) {
    for (long end = now + seconds; now < end; now++) {
      if (polling && now % Slices.SECONDS == 0) {
        poll();
      }
      int increment = 1;
      for (ModelCollection collection : collections) {
        for (ModelCollection.Flow flow : collection.flows) {
          for (int i = (int) (flow.rate() + random.nextDouble()); i > 0; i--) {
            feed.accept(write(collection, flow, ClusterTime.of(now, increment++)));
          }
        }
      }
      feed.accept(new FeedRecord.Heartbeat(ClusterTime.endOf(now)));
    }
  }

  public ModelCluster polling(boolean on) {
    polling = on;
    return this;
  }

  private void poll() {
    Map<String, Map<String, Work>> work = new TreeMap<>();
    collections.stream()
        .filter(collection -> !collection.reads.isEmpty())
        .forEach(collection -> work.put(collection.namespace, collection.work()));
    if (!work.isEmpty() || !routers.equals(RouterPoll.NONE)) {
      List<String> timeSeries =
          collections.stream()
              .filter(collection -> collection.timeSeries)
              .map(collection -> collection.namespace)
              .toList();
      catalog.polls().put(new LoadPoll(now, 10_000, work, timeSeries, List.of(), 0).with(routers));
    }
  }

  public void drop(ModelCollection collection) {
    collections.remove(collection);
    replay.accept(new FeedRecord.Drop(ClusterTime.of(now, 0), List.of(collection.namespace)));
  }

  /** Carries out the steps at once, with trades as they were estimated. */
  public void carryOut(Plan plan, List<Step> steps) {
    ModelCollection collection =
        collections.stream()
            .filter(found -> found.namespace.equals(plan.namespace()))
            .findFirst()
            .orElseThrow();
    for (Step step : steps) {
      if (step instanceof Step.SetKey setKey) {
        collection.key = setKey.key();
        collection.keySince = ClusterTime.of(now, 0);
      }
      if (step instanceof Step.Reshard reshard) {
        collection.uuid = new UUID(0, random.nextLong());
        collection.zones.clear();
        collection.zones.addAll(reshard.zones());
      } else if (step instanceof Step.Split split) {
        collection.flagged.remove(split.chunk());
      }
    }
    collection.placement = Step.placementAfter(steps, collection.placement);
    publish(collection);
  }

  public void carryOut(Plan plan) {
    carryOut(plan, plan.steps());
  }

  /** Tells the monitor of a change to the collection. */
  public void publish(ModelCollection collection) {
    publish(collection, ClusterTime.of(now, 0));
  }

  /** Something that MongoDB's records show of this second. */
  public void log(
      Activity.Kind kind,
      Activity.Phase phase,
      String namespace,
      String target,
      KeyValue min,
      long bytes,
      String error) {
    catalog.apply(
        new CatalogEntry.Logged(
            new Activity(namespace, kind, phase, 1000 * now, target, min, bytes, error)));
  }

  public void order(Summary order) {
    replay.forward(order);
  }

  public void abandon(Plan plan) {
    replay.forward(new Summary.Abandon(plan.namespace(), plan.id()));
  }

  public List<Alert> published() {
    return replay.alerts();
  }

  /** The last change of each alert that has not resolved. */
  public List<Alert> firing() {
    Map<AlertKey, Alert> latest = new TreeMap<>(Comparator.comparing(AlertKey::toString));
    published().forEach(alert -> latest.put(alert.key(), alert));
    return latest.values().stream()
        .filter(alert -> alert.change() != Alert.Change.RESOLVED)
        .toList();
  }

  /** The firing alerts with their latest numbers, as the API lists them. */
  public List<Alert> current() {
    return replay.status().firing();
  }

  public Status status() {
    return replay.status();
  }

  public JudgeView view() {
    return replay.view();
  }

  /** Tells the monitor of the disks, as they are now. */
  public void disks(Map<String, Resources.Disk> disks) {
    catalog.apply(new Resources(disks, null, null, now).entry());
  }

  /** From now on, each poll has these routers. */
  public ModelCluster routers(RouterPoll latest) {
    routers = latest;
    return this;
  }

  public List<Incident> incidents() {
    return replay.view().incidents();
  }

  public ReviewInput reviewInput(ModelCollection collection) {
    return replay
        .view()
        .reviewInputOf(collection.namespace, reviews.trafficOf(collection.namespace));
  }

  /** The published one; null without an alert. */
  public Plan planOf(ModelCollection collection) {
    Advice advice = reviewInput(collection).published();
    return advice == null ? null : advice.plan();
  }

  /** The true load. */
  public Rates load() {
    return collections.stream()
        .map(collection -> collection.load(now))
        .reduce(Rates.NONE, Rates::plus);
  }

  /** The true difference between the fullest and the emptiest shard, in chunk sizes. */
  public double byteSpread(ModelCollection collection) {
    Map<String, Long> bytes = collection.bytes();
    LongSummaryStatistics sizes =
        shards.stream().mapToLong(shard -> bytes.getOrDefault(shard.id(), 0L)).summaryStatistics();
    return (double) (sizes.getMax() - sizes.getMin()) / ModelCollection.CHUNK_BYTES;
  }

  private ModelCollection add(ModelCollection collection) {
    collections.add(collection);
    return collection;
  }

  private void publish(ModelCollection collection, ClusterTime time) {
    if (collection.key != null || !collection.placement.equals(Placement.allOn("shard0"))) {
      catalog.apply(
          new CatalogEntry.Layout(
              collection.namespace,
              collection.uuid,
              collection.keySince,
              requireNonNullElse(collection.key, KeyPattern.ID),
              collection.key != null,
              collection.storage(),
              time,
              null));
      collection
          .placement
          .ranges()
          .forEach(
              placed ->
                  catalog.apply(
                      new CatalogEntry.Ownership(
                          collection.uuid, placed.range(), time, placed.shard())));
    }
    catalog.apply(new CatalogEntry.Details(collection.namespace, collection.details(), time));
    StoredSample sample = collection.sample(time);
    catalog.putSample(collection.namespace, () -> sample);
  }

  private static FeedRecord.Write write(
      ModelCollection collection, ModelCollection.Flow flow, ClusterTime time) {
    BsonDocument document = collection.document(flow.from(), flow.to(), time.seconds());
    if (flow.operation() == Operation.UPDATE) {
      // Each value then has one document.
      document.put("_id", document.get("k"));
    }
    KeyPattern fields = requireNonNullElse(collection.key, KeyPattern.ID).withId();
    return new FeedRecord.Write(
        flow.operation(),
        time,
        collection.namespace,
        collection.uuid,
        fields.label(fields.valueIn(document)),
        ResumeTokens.at(time),
        collection.documentBytes,
        flow.operation() == Operation.INSERT ? document : null,
        flow.operation() == Operation.UPDATE ? collection.changedFields : List.of());
  }

  public static String summaryOf(Alert alert) {
    return new FindingText(KeyValues.shown()).of(alert.finding());
  }
}
