package io.shardwatch.model.plan;

import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.Zones;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plays a finished plan through on newer evidence. */
record Rehearsal(CollectionEvidence collection, PlanContext context) {
  /** Whether each range that it moves is still where the plan found it. */
  boolean findsAsPlanned(Plan plan) {
    Placement now = collection.placement();
    return plan.steps().stream()
        .allMatch(
            step -> {
              if (step instanceof Step.MoveRange move) {
                return holds(now, move.range(), move.fromShard());
              }
              if (step instanceof Step.Trade trade) {
                return holds(
                    now, new KeyRange(trade.range().min(), trade.spareUntil()), trade.fromShard());
              }
              return !(step instanceof Step.MoveCollection move)
                  || holds(now, KeyRange.ALL, move.fromShard());
            });
  }

  /**
   * The plan's steps with today's figures, in the context's metric; empty with too little evidence.
   */
  Optional<Draft> replay(Plan plan, Set<String> blamed) {
    KeyPattern key =
        plan.risks().contains(Risk.MOVES_FOLLOW) ? collection.currentKey() : plan.key();
    Placement after = plan.placementAfter(collection.placement());
    CollectionDetails.Sizes sizes = collection.details().sizes();
    Long allBytes = sizes == null ? null : Long.valueOf(sizes.dataBytes());
    if (key == null) {
      return Optional.of(
          draftOf(
              plan,
              context.own(),
              Rates.free(Map.of(after.shardAt(KeyValue.LOWEST), context.own().sum())),
              allBytes));
    }
    return Weights.of(key, collection, context, blamed)
        .map(
            weights ->
                draftOf(
                    plan,
                    collection.isRefinedBy(key)
                        ? loadOn(collection.placement(), key, weights)
                        : context.own(),
                    loadOn(after, key, weights),
                    plan.cure() == Remedy.RESHARD ? allBytes : bytesMoved(weights, after)));
  }

  /**
   * Where a draft for any metric leaves the writes. Those too few to be sampled are too few to
   * matter.
   */
  Rates writesAfter(Draft draft) {
    if (context.metric() == Metric.WRITES) {
      return draft.after();
    }
    KeyPattern key = collection.currentKey();
    Rates now = context.in(Metric.WRITES).own();
    return key == null || draft.steps().isEmpty()
        ? now
        : Weights.under(key, collection)
            .map(
                weights ->
                    loadOn(
                        Step.placementAfter(draft.steps(), collection.placement()), key, weights))
            .orElse(now);
  }

  private static Draft draftOf(Plan plan, Rates before, Rates after, @Nullable Long bytesMoved) {
    return new Draft(plan.cure(), plan.steps(), before, after, Map.of(), bytesMoved, plan.risks());
  }

  private Rates loadOn(Placement placement, KeyPattern key, Weights weights) {
    var zones = new ZoneMap(Zones.under(key, collection).orElse(List.of()));
    Rates.Builder rates = new Rates.Builder().add(Rates.free(weights.looseLoad()), 1);
    weights
        .load()
        .forEach(
            point ->
                rates.add(
                    placement.shardAt(point.position()),
                    ZoneRange.unlessPin(zones.zoneAt(point.position())),
                    point.weight()));
    return rates.build();
  }

  private @Nullable Long bytesMoved(Weights weights, Placement after) {
    List<Weighted> bytes = weights.bytes();
    return bytes == null
        ? null
        : Long.valueOf(
            Math.round(
                bytes.stream()
                    .filter(
                        point ->
                            !collection
                                .placement()
                                .shardAt(point.position())
                                .equals(after.shardAt(point.position())))
                    .mapToDouble(Weighted::weight)
                    .sum()));
  }

  private static boolean holds(Placement placement, KeyRange range, String shard) {
    return placement.within(range).stream().allMatch(placed -> placed.shard().equals(shard));
  }
}
