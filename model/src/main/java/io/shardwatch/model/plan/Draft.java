package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way to cure a collection, before it is chosen.
 *
 * @param before the collection's load by the evidence
 * @param after its load once the steps are done
 * @param bytes by shard afterwards; empty where sizes are unknown
 */
record Draft(
    Cure cure,
    List<Step> steps,
    Rates before,
    Rates after,
    Map<String, Double> bytes,
    @Nullable Long bytesMoved,
    List<Risk> risks) {
  /** One that changes nothing, for the given reason. */
  static Draft nothing(NoRemedy reason, Rates load) {
    return new Draft(reason, List.of(), load, load, Map.of(), 0L, List.of());
  }

  /** The moves, trades and pins that lead from one key space to another. */
  static Draft moving(
      KeySpace start, KeySpace end, List<Step> more, CollectionEvidence collection) {
    var balancer = Balancer.of(collection);
    List<Step> steps = new ArrayList<>(Moves.in(end));
    List<Risk> risks = new ArrayList<>();
    boolean moves = !steps.isEmpty();
    steps.addAll(more);
    CollectionDetails.Sizes sizes = collection.details().sizes();
    if (moves) {
      risks.add(Risk.MOVES_ADD_LOAD);
    }
    if (collection.storage().balancing().isOff()) {
      risks.add(Risk.BALANCER_OFF);
    } else if (more.stream().anyMatch(Step.Pin.class::isInstance)) {
      risks.add(Risk.PINNED);
    } else if (moves && balancer.findsADifferenceOf(Balancer.ACTS_AT, end)) {
      risks.add(Risk.BALANCER_AT_WORK);
    }
    if (moves
        && !end.isSized()
        && (sizes == null || sizes.dataBytes() > Balancer.AIM * balancer.chunkBytes())) {
      risks.add(Risk.SIZES_UNKNOWN);
    }
    return new Draft(
        Remedy.MOVE_RANGES,
        steps,
        start.rates(),
        end.rates(),
        end.isSized() ? end.bytes() : Map.of(),
        end.isSized() || !moves
            ? Long.valueOf(Math.round(end.sum(Piece::hasMoved, Piece::bytes)))
            : null,
        risks);
  }

  /** With steps that come first, and their risks. */
  Draft after(Cure larger, List<Step> first, List<Risk> theirRisks) {
    return new Draft(
        larger,
        Stream.concat(first.stream(), steps.stream()).toList(),
        before,
        after,
        bytes,
        bytesMoved,
        Stream.concat(theirRisks.stream(), risks.stream()).toList());
  }
}
