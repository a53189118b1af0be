package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.List;
import java.util.Optional;

/** One change to a collection. Bounds are positions under {@link Plan#key}. */
public sealed interface Step {
  /** Whether it may migrate a range. After a reshard, the script moves those that went astray. */
  static boolean mayMigrate(Step step) {
    return step instanceof MoveRange
        || step instanceof Trade
        || step instanceof Pin
        || step instanceof Reshard;
  }

  /** Where the ranges will be after some steps, from where they are. */
  static Placement placementAfter(List<Step> steps, Placement before) {
    Placement after = before;
    for (Step step : steps) {
      after = step.appliedTo(after);
    }
    return after;
  }

  default Placement appliedTo(Placement before) {
    return destination().map(before::with).orElse(before);
  }

  /** The keys that it moves, and the shard that they go to. */
  default Optional<PlacedRange> destination() {
    return Optional.empty();
  }

  /** Whether it rewrites the whole collection. MongoDB does that for one collection at a time. */
  default boolean copies() {
    return this instanceof Reshard || this instanceof MoveCollection;
  }

  /** A step that gives the collection another shard key. It cannot simply be taken back. */
  sealed interface SetKey extends Step {
    KeyPattern key();
  }

  record CreateIndex(KeyPattern key) implements Step {}

  record Refine(KeyPattern key) implements SetKey {}

  /**
   * @param zones the collection's zones, with bounds under the new key
   * @param placement covers the whole key space, in key order
   */
  record Reshard(KeyPattern key, List<ZoneRange> zones, List<PlacedRange> placement)
      implements SetKey {
    @Override
    public Placement appliedTo(Placement before) {
      return new Placement(placement);
    }
  }

  record ShardCollection(KeyPattern key) implements SetKey {}

  /** Halves a chunk that is flagged as jumbo, which clears the flag. */
  record Split(KeyRange chunk) implements Step {}

  /**
   * Leaves a whole range on one shard. Where both shards are the same, the range is only brought
   * back if the balancer takes it away meanwhile.
   */
  record MoveRange(KeyRange range, String fromShard, String toShard) implements Step {
    public boolean changesShard() {
      return !fromShard.equals(toShard);
    }

    @Override
    public Optional<PlacedRange> destination() {
      return Optional.of(new PlacedRange(range, toShard));
    }
  }

  /**
   * Moves cold data in exchange for hot, so that the balancer finds nothing to even out. The range
   * is an estimate from a sample. The script moves as much as the real sizes call for.
   *
   * @param spareUntil how far past the end of the range the script may go
   */
  record Trade(KeyRange range, KeyValue spareUntil, String fromShard, String toShard)
      implements Step {
    @Override
    public Optional<PlacedRange> destination() {
      return Optional.of(new PlacedRange(range, toShard));
    }
  }

  /** Holds a range on one shard, with a zone that has only that shard. */
  record Pin(KeyRange range, String shard) implements Step {}

  /** Leaves it to the balancer to bring a range to those shards, and to keep it there. */
  record Zone(ZoneRange range, List<String> shards) implements Step {}

  record MoveCollection(String fromShard, String toShard) implements Step {
    @Override
    public Optional<PlacedRange> destination() {
      return Optional.of(new PlacedRange(KeyRange.ALL, toShard));
    }
  }
}
