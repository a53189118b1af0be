package io.shardwatch.model.plan;

import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.routing.PlacedRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** How much of a plan the catalog shows to be done. */
public enum Progress {
  NOT_STARTED,
  UNDER_WAY,
  DONE;

  public static Progress of(Plan plan, Subject.Home now) {
    if (!Objects.equals(plan.key(), now.key())) {
      return NOT_STARTED;
    }
    // A trade may end early or not be needed at all, and an index is not in the catalog.
    List<Progress> steps = new ArrayList<>();
    for (Step step : plan.steps()) {
      if (step instanceof Step.SetKey) {
        steps.add(DONE);
      } else if (step instanceof Step.MoveRange move && !move.fromShard().equals(move.toShard())) {
        steps.add(of(now.placement().within(move.range()), move.toShard()));
      } else if (step instanceof Step.MoveCollection move) {
        steps.add(of(now.placement().ranges(), move.toShard()));
      } else if (step instanceof Step.Split split) {
        steps.add(now.storage().jumboRanges().contains(split.chunk()) ? NOT_STARTED : DONE);
      }
    }
    if (steps.stream().allMatch(NOT_STARTED::equals)) {
      return NOT_STARTED;
    }
    return steps.stream().allMatch(DONE::equals) ? DONE : UNDER_WAY;
  }

  private static Progress of(List<PlacedRange> parts, String toShard) {
    long arrived = parts.stream().filter(part -> part.shard().equals(toShard)).count();
    if (arrived == 0) {
      return NOT_STARTED;
    }
    return arrived == parts.size() ? DONE : UNDER_WAY;
  }
}
