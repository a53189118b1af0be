package io.shardwatch.model.alert;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * How much of a shard's present load has gone elsewhere, because placements or keys have changed
 * since a time.
 */
record Displacement(ClusterFacts facts, String shard, ClusterTime since) {
  /**
   * Routing a collection twice reads all its chunks, and the quiet ones cannot have cooled a shard.
   */
  private static final int BUSIEST = 20;

  /**
   * The writes per second of the busiest collections. Load that one has brought in does not undo
   * another's cure.
   */
  double ofWritesBeside(String namespace) {
    ClusterLoad load = facts.load().written();
    return load.byCollection().entrySet().stream()
        .filter(collection -> !collection.getKey().equals(namespace))
        .sorted(Comparator.comparingLong(collection -> -collection.getValue().routed()))
        .limit(BUSIEST)
        .mapToDouble(collection -> Math.max(0, ofWrites(collection.getKey()).orElse(0)))
        .sum();
  }

  /**
   * @param elsewhere the collection's load on the other shards at that time
   * @param before this shard's whole load then; null if it is not known
   */
  double of(Metric metric, String namespace, double elsewhere, @Nullable Double before) {
    OptionalDouble routed = metric == Metric.WRITES ? ofWrites(namespace) : OptionalDouble.empty();
    if (routed.isPresent() || !hasChanged(namespace)) {
      return routed.orElse(0);
    }
    // Without a sample to route, only load that has turned up on other shards has moved.
    Rates now = facts.ratesOf(metric, namespace);
    double gained = now.sum() - now.on(shard) - elsewhere;
    // Their gain may be growth, unless this one has lost as much.
    return before == null ? gained : Math.min(gained, before - facts.rates().in(metric).on(shard));
  }

  /**
   * Routes the sampled writes as they would have been routed then. Empty if they do not show the
   * old key.
   */
  private OptionalDouble ofWrites(String namespace) {
    if (!hasChanged(namespace)) {
      return OptionalDouble.of(0);
    }
    CollectionRouting then =
        CollectionRouting.of(namespace, facts.catalog(), since, since.seconds());
    Rates now = facts.ratesOf(Metric.WRITES, namespace);
    KeyPattern oldKey = then.key();
    if (oldKey == null) {
      return OptionalDouble.of(
          (then.placement().shardAt(KeyValue.LOWEST).equals(shard) ? now.sum() : 0)
              - now.on(shard));
    }
    long seconds = facts.load().written().seconds();
    List<KeySketch> steps =
        facts.sketchesOf(namespace, seconds).under(facts.routingOf(namespace).layout());
    List<Point> sample =
        steps.isEmpty()
            ? List.of()
            : KeyEvidence.of(oldKey, List.of(KeyEvidence.tracked(steps))).stream()
                .flatMap(evidence -> evidence.sample().stream())
                .filter(point -> point.row().time().seconds() >= facts.now() - seconds)
                .toList();
    if (sample.isEmpty()) {
      return OptionalDouble.empty();
    }
    double moved = 0;
    for (Point point : sample) {
      if (!Abbreviation.isCut(point.position())) {
        moved +=
            point.writes()
                * Boolean.compare(
                    then.placement().shardAt(point.position()).equals(shard),
                    point.row().shard().equals(shard));
      }
    }
    return OptionalDouble.of(now.sum() * moved / Point.sum(sample));
  }

  /** Whether the collection's writes no longer show all fields of the key that it had then. */
  boolean hidesTheOldKey(String namespace) {
    CatalogEntry.Layout then = facts.catalog().layoutAt(namespace, since);
    KeyPattern now = facts.keyOf(namespace);
    return then != null
        && now != null
        && !now.withId().fields().containsAll(then.pattern().fields());
  }

  private boolean hasChanged(String namespace) {
    CatalogEntry.Layout layout = facts.catalog().layoutAt(namespace, facts.time());
    return layout != null
        && (layout.since().isAfter(since) || facts.routingOf(namespace).lastMove().isAfter(since));
  }
}
