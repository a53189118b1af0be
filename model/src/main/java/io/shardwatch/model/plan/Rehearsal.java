package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.keys.Zones;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plays a finished plan through on newer evidence. */
record Rehearsal(Subject subject, Backdrop backdrop) {
  /** Whether each range that it moves is still where the plan found it. */
  boolean findsAsPlanned(Plan plan) {
    Placement now = subject.placement();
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

  /** The collection's load after the steps; empty with too little evidence. */
  Optional<Rates> loadAfter(Plan plan) {
    return loadOn(plan.placementAfter(subject.placement()), plan.key());
  }

  Optional<Rates> loadOn(Placement after, @Nullable KeyPattern key) {
    if (key == null) {
      return Optional.of(Rates.free(Map.of(after.shardAt(KeyValue.LOWEST), backdrop.own().sum())));
    }
    List<ZoneRange> zones = Zones.under(key, subject).orElse(List.of());
    return Weights.under(key, subject.knowing(subject.details(), null), 1)
        .map(weights -> KeySpace.of(after, zones, weights, List.of()).rates());
  }

  private static boolean holds(Placement placement, KeyRange range, String shard) {
    return placement.within(range).stream().allMatch(placed -> placed.shard().equals(shard));
  }
}
