package io.shardwatch.simulation;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Plays a scenario to a monitor, a second at a time and without end: all that both connectors would
 * send, and an operator who applies the monitor's plan.
 */
public final class Story {
  /** As often as the catalog connector reads them. */
  private static final long DETAILS_EVERY = Duration.ofMinutes(1).toSeconds();

  private static final long SAMPLE_EVERY = Duration.ofMinutes(30).toSeconds();

  /** Keeps a monitor busy in a fast-forward, though its word takes some seconds to come back. */
  private static final long MAX_LEAD = Duration.ofMinutes(5).toSeconds();

  /**
   * The operator takes a step.
   *
   * @param index of the step in the plan
   */
  public record Act(long time, Plan plan, int index) {
    public Step step() {
      return plan.steps().get(index);
    }

    public boolean isLast() {
      return index == plan.steps().size() - 1;
    }
  }

  /**
   * What happened in one second. A monitor needs the rest before the writes.
   *
   * @param entries of the catalog, which end with its progress
   */
  public record Second(
      List<CatalogEntry> entries,
      List<StoredSample> samples,
      List<LoadPoll> polls,
      List<FeedRecord.Write> writes,
      List<Act> acts) {
    /** Does what the topology's global stores would, for a monitor without a broker. */
    public void applyTo(Catalog catalog) {
      entries.forEach(catalog::apply);
      samples.forEach(sample -> catalog.putSample(sample.namespace(), () -> sample));
      polls.forEach(catalog.polls()::put);
    }
  }

  private record Change(String namespace, Step step) {}

  private final List<Change> changes = new ArrayList<>();
  private final long start;
  private final Simulation simulation;
  private final Snapshot firstRouting;
  private final Map<String, SimulatedCollection> collections = new LinkedHashMap<>();
  private final @Nullable SimulatedOperator operator;
  private long time;

  /**
   * @param start the epoch second at which it begins
   */
  public Story(Scenario scenario, long start, long seed) {
    requirePlayable(scenario);
    this.start = start;
    time = start;
    simulation = new Simulation(scenario, start, seed);
    firstRouting = Snapshot.parse(simulation.snapshots().get(0));
    var random = new SplittableRandom(Long.reverse(seed));
    for (Scenario.Collection collection : scenario.collections()) {
      collections.put(
          collection.name(),
          new SimulatedCollection(collection, simulation.catalog(), start, random.split()));
    }
    Scenario.Operator orders = scenario.operator();
    operator = orders == null ? null : new SimulatedOperator(orders, start);
  }

  /** Takes a step on a sharded collection as the next second begins. */
  public void change(String namespace, Step step) {
    changes.add(new Change(namespace, step));
  }

  /** The true routing, whatever a monitor has been told. */
  public Catalog routing() {
    return simulation.catalog();
  }

  /** The true size of some of a collection's documents. */
  public long bytesWhere(String namespace, Predicate<BsonDocument> which) {
    return requireNonNull(collections.get(namespace)).bytesWhere(which);
  }

  /** The second that is played next. */
  public long time() {
    return time;
  }

  /**
   * Whether the monitor has come far enough for the next second. It always has if it judges each
   * write as it comes.
   *
   * @param judged the time of its status
   */
  public boolean canGoOn(long judged) {
    return time < Math.max(start, judged) + MAX_LEAD
        && (operator == null || judged >= operator.needsJudged(time));
  }

  /**
   * @param firing the monitor's alerts, which are asked for only when the operator reads them
   */
  public Second next(Supplier<List<Alert>> firing) {
    long second = time++;
    ClusterTime now = ClusterTime.of(second, 0);
    List<CatalogEntry> entries = new ArrayList<>();
    List<StoredSample> samples = new ArrayList<>();
    if (second == start) {
      entries.addAll(new CatalogDiff().next(firstRouting));
    }
    List<Act> acts = operator == null ? List.of() : operator.actsAt(second, firing);
    acts.forEach(act -> change(act.plan.namespace(), act.step()));
    for (Change change : changes) {
      SimulatedCollection changed = requireNonNull(collections.get(change.namespace));
      List<CatalogEntry> routing = changed.take(change.step, now);
      routing.forEach(simulation::follow);
      entries.addAll(routing);
      if (change.step instanceof Step.SetKey) {
        samples.add(changed.sample(now));
      }
    }
    if ((second - start) % DETAILS_EVERY == 0 || !changes.isEmpty()) {
      collections.values().forEach(collection -> entries.add(collection.details(now)));
    }
    changes.clear();
    if ((second - start) % SAMPLE_EVERY == 0) {
      collections.values().forEach(collection -> samples.add(collection.sample(now)));
    }
    entries.add(new CatalogEntry.Progress(ClusterTime.endOf(second), firstRouting.at()));
    List<FeedRecord.Write> writes = simulation.writesAt(second);
    writes.forEach(write -> requireNonNull(collections.get(write.namespace())).store(write));
    List<LoadPoll> polls =
        second % Slices.SECONDS == 0 ? simulation.pollAt(second).stream().toList() : List.of();
    return new Second(List.copyOf(entries), List.copyOf(samples), polls, writes, acts);
  }

  private static void requirePlayable(Scenario scenario) {
    if (scenario.addShardAt() != null || scenario.migrateEvery() != null) {
      throw new BadInputException("in a story, only the operator changes the cluster");
    }
    Scenario.Operator orders = scenario.operator();
    if (orders != null
        && scenario.collections().stream()
            .noneMatch(one -> one.name().equals(orders.namespace()) && one.key() != null)) {
      throw new BadInputException("the operator needs a sharded collection of the scenario");
    }
  }
}
