package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Limits;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the mildest cure that lasts: waiting for the balancer, a split, moves, a refine, and last a
 * reshard.
 */
record Ladder(Subject subject, Problems problems, Backdrop backdrop) {
  /** A value with this share of a hot shard's load is in the way of evening it out. */
  private static final double OBSTACLE_SHARE = 0.15;

  Draft mildest() {
    if (subject.namespace().equals(Limits.OTHER_COLLECTIONS)) {
      return nothing(Cure.UNTRACKED);
    }
    if (!subject.shape().sharded() && !problems.betterKey()) {
      return nothing(Cure.NO_SHARDS);
    }
    if (subject.currentKey() == null) {
      return movedWhole().orElseGet(() -> newKey(List.of()));
    }
    JumboChunks jumbo = problems.flagged() ? JumboChunks.of(subject) : JumboChunks.NONE;
    List<KeyFault> faults =
        Stream.concat(problems.faults().stream(), jumbo.faults().stream()).toList();
    Draft newKey =
        faults.isEmpty() && !problems.betterKey() ? nothing(Cure.NONE_NEEDED) : newKey(faults);
    if (!newKey.steps().isEmpty()) {
      return newKey;
    }
    boolean soundKey = newKey.cure() == Cure.NONE_NEEDED;
    Draft sameKey = underTheSameKey(jumbo, soundKey);
    // Where no key will do, moving the other ranges may. But a moving edge would leave them behind.
    return soundKey || (cures(sameKey) && !problems.hasMovingEdge()) ? sameKey : newKey;
  }

  /**
   * @param mayDivide whether to refine the key, should single values turn out to be in the way
   */
  private Draft underTheSameKey(JumboChunks jumbo, boolean mayDivide) {
    if (problems.shards().isEmpty()) {
      boolean unnamed =
          problems.flagged()
              && subject.storage().jumboChunks() > 0
              && subject.storage().jumboRanges().isEmpty();
      return afterSplitting(jumbo, nothing(unnamed ? Cure.CHUNKS_UNKNOWN : Cure.NONE_NEEDED));
    }
    Weights weights = Weights.under(requireNonNull(subject.currentKey()), subject, 1).orElse(null);
    if (weights == null) {
      return afterSplitting(jumbo, nothing(Cure.TOO_LITTLE_EVIDENCE));
    }
    List<KeyRange> stuck = problems.flagged() ? jumbo.stuck() : subject.storage().jumboRanges();
    KeySpace space = KeySpace.of(subject.placement(), subject.storage().zones(), weights, stuck);
    Draft placed =
        new BalancerCure(subject, backdrop)
            .waitFor(space, problems.shards())
            .orElseGet(() -> new RangeCure(subject, backdrop).level(space, problems.shards()));
    boolean enough =
        placed.cure() != Cure.NO_RANGE_TO_MOVE && backdrop.cools(problems.shards(), placed.after());
    return Optional.of(mayDivide && !enough ? obstacles(space) : List.<KeyFault>of())
        .filter(inTheWay -> !inTheWay.isEmpty())
        .map(this::newKey)
        .filter(this::cures)
        .orElseGet(() -> afterSplitting(jumbo, placed));
  }

  private static Draft afterSplitting(JumboChunks jumbo, Draft rest) {
    List<Step> splits = jumbo.divisible().stream().<Step>map(Step.Split::new).toList();
    return splits.isEmpty()
        ? rest
        : rest.after(rest.steps().isEmpty() ? Cure.SPLIT : rest.cure(), splits, List.of());
  }

  private Draft newKey(List<KeyFault> faults) {
    return new KeyCure(subject, backdrop, problems.shards()).mend(faults);
  }

  private boolean cures(Draft draft) {
    return !draft.steps().isEmpty() && backdrop.cools(problems.shards(), draft.after());
  }

  private Draft nothing(Cure reason) {
    return Draft.nothing(reason, backdrop.own());
  }

  /** The values on the hot shards that are too busy or too large to go anywhere whole. */
  private List<KeyFault> obstacles(KeySpace space) {
    Rates own = space.rates();
    return space.pieces().stream()
        .filter(piece -> problems.shards().contains(piece.shard()))
        .filter(
            piece ->
                piece.writes() >= OBSTACLE_SHARE * own.on(piece.shard())
                    || space.weights().oversized().contains(piece.range().min()))
        .<KeyFault>map(piece -> new KeyFault.Indivisible(piece.range().min()))
        .toList();
  }

  /** An unsharded collection that is still growing would only take its trend along. */
  private Optional<Draft> movedWhole() {
    String holder = subject.placement().shardAt(KeyValue.LOWEST);
    String coolest =
        subject.shape().shardsIn(null).stream()
            .filter(shard -> !shard.equals(holder))
            .min(Comparator.comparingDouble(backdrop.others()::on))
            .orElse(null);
    if (coolest == null
        || !subject.shape().isAtLeast(8, 0)
        || problems.growing()
        || problems.betterKey()) {
      return Optional.empty();
    }
    Rates after = Rates.free(Map.of(coolest, backdrop.own().sum()));
    if (!backdrop.isSafe(backdrop.own(), after) || !backdrop.cools(Set.of(coolest), after)) {
      return Optional.empty();
    }
    CollectionDetails.Sizes sizes = subject.details().sizes();
    return Optional.of(
        new Draft(
            Cure.MOVE_COLLECTION,
            List.of(new Step.MoveCollection(holder, coolest)),
            backdrop.own(),
            after,
            Map.of(),
            sizes == null ? null : Long.valueOf(sizes.dataBytes()),
            List.of(Risk.COPIES_THE_COLLECTION)));
  }
}
