package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.routing.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * The keys from one sampled position or bound to the next: the least that a plan can move.
 *
 * @param home the shard that holds it today
 * @param shard the one that the plan gives it to
 * @param traded whether it moves only to even out bytes
 * @param load per second, in the metric that is planned for
 * @param movable false if it is one value that is too large to move
 * @param divided whether it is part of a value that a refine is to spread
 */
record Piece(
    KeyRange range,
    @Nullable String zone,
    String home,
    String shard,
    boolean traded,
    double load,
    double bytes,
    boolean movable,
    boolean divided) {
  Piece on(String other, boolean inTrade) {
    return new Piece(range, zone, home, other, inTrade, load, bytes, movable, divided);
  }

  Piece busierBy(double more) {
    return new Piece(range, zone, home, shard, traded, load + more, bytes, movable, divided);
  }

  Piece asDivided() {
    return new Piece(range, zone, home, shard, traded, load, bytes, movable, true);
  }

  boolean hasMoved() {
    return !home.equals(shard);
  }
}
