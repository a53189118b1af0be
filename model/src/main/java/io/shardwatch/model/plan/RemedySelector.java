package io.shardwatch.model.plan;

import io.shardwatch.model.Limits;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the mildest cure that lasts: waiting for the balancer, a split, moves, a refine, and last a
 * reshard.
 */
record RemedySelector(CollectionEvidence collection, Problems problems, PlanContext context) {
  /** A value with this share of a hot shard's load is in the way of evening it out. */
  private static final double OBSTACLE_SHARE = 0.15;

  Draft mildest() {
    if (context.metric() == Metric.READS) {
      return forReads();
    }
    if (collection.namespace().equals(Limits.OTHER_COLLECTIONS)) {
      return nothing(NoRemedy.UNTRACKED);
    }
    if (!collection.shape().sharded() && !problems.betterKey()) {
      return nothing(NoRemedy.NO_SHARDS);
    }
    if (collection.currentKey() == null) {
      return movedWhole().orElseGet(() -> newKey(List.of()));
    }
    JumboChunks jumbo = problems.flagged() ? JumboChunks.of(collection) : JumboChunks.NONE;
    List<KeyFault> faults =
        Stream.concat(problems.faults().stream(), jumbo.faults().stream()).toList();
    Draft newKey =
        faults.isEmpty() && !problems.betterKey() ? nothing(NoRemedy.NONE_NEEDED) : newKey(faults);
    if (!newKey.steps().isEmpty()) {
      return newKey;
    }
    boolean soundKey = newKey.cure() == NoRemedy.NONE_NEEDED;
    Draft sameKey = underTheSameKey(jumbo, soundKey);
    // Where no key will do, moving the other ranges may. But a moving edge would leave them behind.
    return soundKey || (cures(sameKey) && !problems.hasMovingEdge()) ? sameKey : newKey;
  }

  /**
   * @param mayDivide whether to refine the key, should single values turn out to be in the way
   */
  private Draft underTheSameKey(JumboChunks jumbo, boolean mayDivide) {
    if (problems.shards().isEmpty()) {
      return afterSplitting(jumbo, nothing(NoRemedy.NONE_NEEDED));
    }
    KeySpace space =
        spaceOf(problems.flagged() ? jumbo.stuck() : collection.storage().jumboRanges());
    if (space == null) {
      return afterSplitting(jumbo, nothing(NoRemedy.TOO_LITTLE_EVIDENCE));
    }

    Draft placed =
        new BalancerCure(collection, context)
            .waitFor(space, problems.shards())
            .orElseGet(() -> new RangeCure(collection, context).level(space, problems.shards()));
    boolean enough =
        placed.cure() != NoRemedy.NO_RANGE_TO_MOVE
            && context.cools(problems.shards(), placed.after());
    return Optional.of(mayDivide && !enough ? obstacles(space) : List.<KeyFault>of())
        .filter(inTheWay -> !inTheWay.isEmpty())
        .map(this::newKey)
        .filter(this::cures)
        .orElseGet(() -> afterSplitting(jumbo, placed));
  }

  /** Only moves, since a sample does not show that the reads would name a new field of the key. */
  private Draft forReads() {
    KeySpace space = spaceOf(collection.storage().jumboRanges());
    if (space == null) {
      return nothing(NoRemedy.READS_UNPLACED);
    }
    Draft moves = new RangeCure(collection, context).level(space, problems.shards());
    // Moves that leave a shard hot are not worth what they do to the writes.
    if (cures(moves)) {
      return moves;
    }
    boolean oneValue =
        space.pieces().stream()
            .anyMatch(
                piece ->
                    problems.shards().contains(piece.shard())
                        && piece.load() >= context.own().on(piece.shard()) / 2);
    return nothing(oneValue ? NoRemedy.ONE_READ_VALUE : NoRemedy.NO_READS_TO_MOVE);
  }

  /** Null where too little of the load is sampled. */
  private @Nullable KeySpace spaceOf(List<KeyRange> stuck) {
    KeyPattern key = collection.currentKey();
    return key == null
        ? null
        : Weights.of(key, collection, context, problems.shards())
            .map(
                weights ->
                    KeySpace.of(
                        collection.placement(), collection.storage().zones(), weights, stuck))
            .orElse(null);
  }

  private static Draft afterSplitting(JumboChunks jumbo, Draft rest) {
    List<Step> splits = jumbo.divisible().stream().<Step>map(Step.Split::new).toList();
    return splits.isEmpty()
        ? rest
        : rest.after(
            rest.steps().isEmpty() ? Remedy.SPLIT : rest.cure(),
            splits,
            List.of(Risk.SPLITS_A_CHUNK));
  }

  private Draft newKey(List<KeyFault> faults) {
    KeyChoice reviewed = problems.reviewed();
    return new KeyCure(collection, context, problems.shards())
        .mend(
            faults,
            () ->
                reviewed == null
                    ? KeyChoice.among(collection, faults)
                    : reviewed.reusedFor(collection, faults));
  }

  private boolean cures(Draft draft) {
    return !draft.steps().isEmpty() && context.cools(problems.shards(), draft.after());
  }

  private Draft nothing(NoRemedy reason) {
    return Draft.nothing(reason, context.own());
  }

  /** The values on the hot shards that are too busy or too large to go anywhere whole. */
  private List<KeyFault> obstacles(KeySpace space) {
    Rates own = space.rates();
    return space.pieces().stream()
        .filter(piece -> problems.shards().contains(piece.shard()))
        .filter(
            piece ->
                piece.load() >= OBSTACLE_SHARE * own.on(piece.shard())
                    || space.weights().oversized().contains(piece.range().min()))
        .<KeyFault>map(piece -> new KeyFault.Indivisible(piece.range().min()))
        .toList();
  }

  /** An unsharded collection that is still growing would only take its trend along. */
  private Optional<Draft> movedWhole() {
    String holder = collection.placement().shardAt(KeyValue.LOWEST);
    String coolest =
        context.targetsIn(null).stream()
            .filter(shard -> !shard.equals(holder))
            .min(Comparator.comparingDouble(context.others()::on))
            .orElse(null);
    if (coolest == null
        || !collection.shape().isAtLeast(8, 0)
        || problems.growing()
        || problems.betterKey()) {
      return Optional.empty();
    }
    Rates after = Rates.free(Map.of(coolest, context.own().sum()));
    if (!context.isSafe(context.own(), after) || !context.cools(Set.of(coolest), after)) {
      return Optional.empty();
    }
    CollectionDetails.Sizes sizes = collection.details().sizes();
    return Optional.of(
        new Draft(
            Remedy.MOVE_COLLECTION,
            List.of(new Step.MoveCollection(holder, coolest)),
            context.own(),
            after,
            Map.of(),
            sizes == null ? null : Long.valueOf(sizes.dataBytes()),
            List.of(Risk.COPIES_THE_COLLECTION)));
  }
}
