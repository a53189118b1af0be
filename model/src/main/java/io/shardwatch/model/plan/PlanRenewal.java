package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyFault;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps a published plan's steps, with new figures, for as long as they do their job. A new sample
 * would otherwise give new bounds each time.
 */
final class PlanRenewal {
  /** A plan is kept until another would leave the shards this much more even. */
  private static final double CLEARLY_EVENER = 1.1;

  private final Planner planner;
  private final CollectionEvidence collection;
  private final Problems problems;
  private final PlanContext context;

  PlanRenewal(Planner planner) {
    this.planner = planner;
    collection = planner.collection();
    problems = planner.problems();
    context = planner.context();
  }

  /**
   * @param reconsider whether to look for a better plan even if this one still does what it
   *     promised
   */
  Plan keepOrReplace(Advice published, boolean reconsider) {
    Plan plan = published.plan();
    boolean started = published.isStarted();
    if (plan.steps().isEmpty()
        || plan.metric() != problems.metric()
        || !(started || isStillValid(plan))) {
      return planner.plan();
    }
    Draft replayed =
        new Rehearsal(collection, context).replay(plan, problems.shards()).orElse(null);
    if (replayed == null) {
      // Just after a refine or a gap, no writes have been sampled yet.
      Plan fresh = started ? planner.none(NoRemedy.TOO_LITTLE_EVIDENCE) : planner.plan();
      return fresh.cure() == NoRemedy.TOO_LITTLE_EVIDENCE
              && problems.shards().stream().allMatch(shard -> relieves(plan, shard))
          ? plan
          : fresh;
    }
    Plan kept = withNewFigures(published, replayed);
    if (!isHarmless(kept, replayed, started)) {
      return planner.plan();
    }
    return started
        ? ofStarted(kept, replayed.after())
        : ofUnstarted(kept, replayed.after(), reconsider);
  }

  /** A plan that is done keeps its promise, to be set beside the outcome. */
  private Plan withNewFigures(Advice published, Draft replayed) {
    Plan plan = published.plan();
    Long bytes =
        published.isStarted() || replayed.bytesMoved() == null
            ? plan.effect().bytesMoved()
            : replayed.bytesMoved();
    return published.progress() == PlanState.DONE
        ? plan
        : plan.with(planner.effectOf(replayed, plan.effect().byteShares(), bytes));
  }

  /** A reshard that has begun cannot spare a shard that has become hot since. */
  private boolean isHarmless(Plan plan, Draft replayed, boolean started) {
    boolean burdens = context.closed().stream().anyMatch(plan.prediction()::burdens);
    boolean couldSpare =
        plan.stepsOf(Step.Reshard.class).stream().allMatch(step -> step.zones().isEmpty())
            && !context.sparesTheClosed(replayed.before(), replayed.after());
    return context.isSafe(replayed.before(), replayed.after())
        && planner.heatedBy(replayed).isEmpty()
        && ((started && plan.isFirm())
            || (!couldSpare && burdens == plan.risks().contains(Risk.ADDS_TO_A_HOT_SHARD)));
  }

  /** Its script may be running, so it gives way only to a plan that answers more. */
  private Plan ofStarted(Plan kept, Rates after) {
    boolean cools = context.cools(problems.shards(), after);
    if (answersAll(kept) && (cools || kept.risks().contains(Risk.STAYS_HOT))) {
      return kept;
    }
    Plan fresh = planner.plan();
    boolean freshCools = !fresh.steps().isEmpty() && !fresh.risks().contains(Risk.STAYS_HOT);
    return answeredBy(fresh) > answeredBy(kept) || (!cools && (freshCools || answeredBy(kept) == 0))
        ? fresh
        : kept;
  }

  private Plan ofUnstarted(Plan kept, Rates after, boolean reconsider) {
    boolean cools = context.cools(problems.shards(), after);
    boolean staysHot = kept.risks().contains(Risk.STAYS_HOT);
    double uneven = context.unevenness(after);
    // A new key is pinned to spare other shards, which may have cooled since.
    boolean pinned = kept.isFirm() && kept.risks().contains(Risk.PINNED);
    if (cools != staysHot
        && (!reconsider || (answersAll(kept) && uneven <= CLEARLY_EVENER && !pinned))) {
      return kept;
    }
    Plan fresh = planner.plan();
    boolean better =
        fresh.risks().contains(Risk.STAYS_HOT) != staysHot
            || (pinned && fresh.isFirm() && !fresh.risks().contains(Risk.PINNED))
            || uneven > CLEARLY_EVENER * context.unevenness(Rates.free(fresh.prediction().own()));
    return better || answeredBy(fresh) > answeredBy(kept) || (!cools && answeredBy(kept) == 0)
        ? fresh
        : kept;
  }

  private boolean answersAll(Plan plan) {
    return answeredBy(plan) == problems.shards().size() + problems.faults().size();
  }

  /** How many of the shards it relieves, and how many of the faults it mends. */
  private long answeredBy(Plan plan) {
    return problems.shards().stream().filter(shard -> relieves(plan, shard)).count()
        + problems.faults().stream().filter(fault -> mends(plan, fault)).count();
  }

  /**
   * Cold ranges that a plan trades for another shard's sake do not count, even if they have turned
   * busy.
   */
  private static boolean relieves(Plan plan, String shard) {
    List<Step.MoveRange> moves = plan.stepsOf(Step.MoveRange.class);
    return plan.prediction().relieves(shard)
        && (moves.isEmpty() || moves.stream().anyMatch(move -> move.fromShard().equals(shard)));
  }

  /** A refine alone leaves a heavy value where it is, so it also takes a move within that value. */
  private static boolean mends(Plan plan, KeyFault fault) {
    if (plan.cure() != Remedy.REFINE || !(fault instanceof KeyFault.Indivisible value)) {
      return plan.newKey().isPresent();
    }
    int fields = value.position().size();
    return plan.stepsOf(Step.MoveRange.class).stream()
        .filter(Step.MoveRange::changesShard)
        .flatMap(move -> Stream.of(move.range().min(), move.range().max()))
        .anyMatch(bound -> bound.sharedFields(value.position()) >= fields);
  }

  /** Whether the ranges are where the plan found them, and its new key is still a cure. */
  private boolean isStillValid(Plan plan) {
    KeyPattern current = collection.currentKey();
    return new Rehearsal(collection, context).findsAsPlanned(plan)
        && plan.newKey().stream()
            .allMatch(
                key ->
                    KeyRisks.areCurrent(plan, key, collection)
                        && (current == null
                            || problems.faults().stream()
                                .allMatch(fault -> fault.mayBeCuredBy(key, current))));
  }
}
