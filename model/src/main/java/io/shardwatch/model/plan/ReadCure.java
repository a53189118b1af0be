package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.ReadSample;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.routing.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Moves the ranges that sampled reads ask for. It sets no key, since a sample does not show that
 * the reads would name a new field.
 *
 * @param backdrop of the writes
 * @param blamed the shards to cool
 */
record ReadCure(Subject subject, Backdrop backdrop, Set<String> blamed) {
  /** Its loads are reads. */
  Draft draft() {
    Backdrop reads = backdrop.in(Metric.READS);
    KeySpace space = spaceOn(subject.placement()).orElse(null);
    if (space == null) {
      return Draft.nothing(Cure.READS_UNPLACED, reads.own());
    }
    Draft moves = levelled(space, reads);
    if (moves.cure() == Cure.MOVE_RANGES) {
      return SideEffects.avoided(
          moves, this::heatedBy, spared -> levelled(space, reads.closing(spared)));
    }
    boolean oneValue =
        space.pieces().stream()
            .anyMatch(
                piece ->
                    blamed.contains(piece.shard())
                        && piece.writes() >= reads.own().on(piece.shard()) / 2);
    return Draft.nothing(oneValue ? Cure.ONE_READ_VALUE : Cure.NO_READS_TO_MOVE, reads.own());
  }

  /** Whether a published plan's steps would still cool the shards, and heat none. */
  boolean stillServes(Plan plan) {
    Backdrop reads = backdrop.in(Metric.READS);
    return spaceOn(plan.placementAfter(subject.placement()))
        .map(
            space ->
                new Draft(
                    plan.cure(),
                    plan.steps(),
                    reads.own(),
                    space.rates(),
                    Map.of(),
                    null,
                    List.of()))
        .filter(
            draft ->
                reads.cools(blamed, draft.after())
                    && reads.isSafe(draft.before(), draft.after())
                    && heatedBy(draft).isEmpty())
        .isPresent();
  }

  /** Writes that are too few to be sampled are too few to matter. */
  Rates writesAfter(List<Step> steps) {
    return steps.isEmpty()
        ? backdrop.own()
        : new Rehearsal(subject, backdrop)
            .loadOn(Step.placementAfter(steps, subject.placement()), subject.currentKey())
            .orElse(backdrop.own());
  }

  /** Moves that leave a shard hot are not worth what they do to the writes. */
  private Draft levelled(KeySpace space, Backdrop reads) {
    Draft draft = new RangeCure(subject, reads).level(space, blamed);
    return reads.cools(blamed, draft.after())
        ? draft
        : Draft.nothing(Cure.NO_READS_TO_MOVE, reads.own());
  }

  private Set<String> heatedBy(Draft draft) {
    return new SideEffects(backdrop).ofReads(draft, writesAfter(draft.steps()));
  }

  private Optional<KeySpace> spaceOn(Placement placement) {
    return ReadSample.of(subject.queries(), subject.home(), backdrop.in(Metric.READS).own(), blamed)
        .map(
            sample ->
                KeySpace.of(
                    placement,
                    subject.storage().zones(),
                    Weights.ofReads(sample, subject),
                    subject.storage().jumboRanges()));
  }
}
