package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Episode;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the cluster shows of a plan.
 *
 * @param activity that of its steps, oldest first
 */
public record PlanTraces(Plan plan, CollectionRouting routing, List<Activity> activity) {
  /** The script stops after this many, too. */
  private static final int MAX_FAILURES = 3;

  /** As the script names the indexes that it builds. */
  private static final String INDEX_PREFIX = "shardwatch_";

  /** Of the activity that is given, it keeps its own. */
  public PlanTraces {
    activity =
        activity.stream()
            .filter(
                one ->
                    one.namespace().equals(plan.namespace())
                        && plan.steps().stream().anyMatch(step -> isOf(step, one)))
            .toList();
  }

  /** Whether none, some or all of its steps have been taken. */
  public PlanState.Event shown() {
    // A trade may end early or not be needed at all, and the balancer may leave a range as it is.
    Set<Boolean> parts =
        plan.steps().stream()
            .filter(
                step ->
                    !(step instanceof Step.Trade
                        || step instanceof Step.Pin
                        || (step instanceof Step.MoveRange move && !move.changesShard())))
            .flatMap(this::partsDone)
            .collect(Collectors.toSet());
    if (parts.contains(true)) {
      return parts.contains(false)
          ? PlanState.Event.SOME_STEPS_SHOWN
          : PlanState.Event.ALL_STEPS_SHOWN;
    }
    boolean undone =
        activity.stream()
            .anyMatch(
                one ->
                    one.phase() == Activity.Phase.DONE
                        && plan.stepsOf(Step.MoveRange.class).stream()
                            .anyMatch(move -> isOf(move, one)));
    return activity.isEmpty() || undone
        ? PlanState.Event.NO_STEP_SHOWN
        : PlanState.Event.SOME_STEPS_SHOWN;
  }

  /** Whether its reshard was aborted, or its moves have failed as often as the script allows. */
  boolean hasFailed() {
    int inARow = 0;
    for (Activity one : activity) {
      boolean migrates = one.kind() == Activity.Kind.MIGRATION;
      inARow =
          switch (one.phase()) {
            case FAILED -> inARow + (migrates ? 1 : MAX_FAILURES);
            case RUNNING -> migrates ? inARow : 0;
            case DONE -> 0;
          };
    }
    return inARow >= MAX_FAILURES;
  }

  /**
   * The balancer may happen to move part of a planned range, but a script starts at the range's own
   * bound.
   */
  boolean showsAScript() {
    List<KeyValue> starts =
        plan.steps().stream()
            .flatMap(step -> step.destination().stream())
            .map(goal -> goal.range().min())
            .toList();
    return !Objects.equals(plan.start().key(), routing.key())
        || activity.stream().anyMatch(one -> one.min() == null || starts.contains(one.min()));
  }

  /** When its work was last seen, in epoch seconds; 0 for never. */
  long activeAt() {
    return activity.isEmpty() ? 0 : activity.get(activity.size() - 1).at();
  }

  /** Changes whenever a step has got further. */
  long fingerprint() {
    return Fingerprints.of(
        shown()
            + plan.stepsOf(Step.MoveRange.class).stream()
                .map(move -> routing.placement().within(move.range()))
                .toList()
                .toString());
  }

  Execution execution() {
    boolean done = shown() == PlanState.Event.ALL_STEPS_SHOWN;
    List<Episode> episodes = Episode.in(activity);
    List<Episode> failed = episodes.stream().filter(episode -> episode.failures() > 0).toList();
    long bytes =
        episodes.stream()
            .filter(
                episode ->
                    episode.kind() == Activity.Kind.MIGRATION || episode.isRunningAt(routing.now()))
            .mapToLong(Episode::bytes)
            .sum();
    return new Execution(
        (int)
            plan.steps().stream()
                .filter(step -> done || partsDone(step).allMatch(part -> part))
                .count(),
        plan.steps().size(),
        done && plan.copies() ? null : Long.valueOf(bytes),
        failed.stream().mapToInt(Episode::failures).sum(),
        failed.isEmpty() ? "" : failed.get(failed.size() - 1).lastError());
  }

  /** An index is not in the catalog, so it counts as built once the key is set. */
  private Stream<Boolean> partsDone(Step step) {
    if (!Objects.equals(plan.key(), routing.key())) {
      return Stream.of(false);
    }
    if (step instanceof Step.Split split) {
      return Stream.of(!routing.storage().jumboRanges().contains(split.chunk()));
    }
    if (step instanceof Step.Pin pin) {
      return Stream.of(
          routing
              .storage()
              .zones()
              .contains(new ZoneRange(ZoneRange.PIN_PREFIX + pin.shard(), pin.range())));
    }
    return step.destination()
        .map(
            goal ->
                routing.placement().within(goal.range()).stream()
                    .map(part -> part.shard().equals(goal.shard())))
        .orElseGet(() -> Stream.of(true));
  }

  private static boolean isOf(Step step, Activity activity) {
    KeyValue min = activity.min();
    return switch (activity.kind()) {
      case INDEX_BUILD ->
          step instanceof Step.CreateIndex && activity.target().startsWith(INDEX_PREFIX);
      case RESHARD -> step.copies();
      case MIGRATION ->
          min != null
              && step.destination()
                  .filter(goal -> goal.shard().equals(activity.target()))
                  .map(
                      goal ->
                          step instanceof Step.Trade trade
                              ? new KeyRange(trade.range().min(), trade.spareUntil())
                              : goal.range())
                  .filter(range -> range.contains(min))
                  .isPresent();
    };
  }
}
