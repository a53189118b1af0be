package io.shardwatch.model.engine.review;

import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.KeyChoice;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.rules.Finding;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A finished review: the keys side by side, and the planner's verdict.
 *
 * @param findings of the collection's firing alerts, which the plan answers
 */
public record Review(KeyChoice choice, Advice advice, List<Finding> findings) {
  public CollectionEvidence collection() {
    return choice.collection();
  }

  public Plan plan() {
    return advice.plan();
  }

  /** Null where there is no good key, or too little is known. */
  public @Nullable KeyPattern recommended() {
    return Set.<Cure>of(NoRemedy.TOO_LITTLE_EVIDENCE, NoRemedy.NO_GOOD_KEY, NoRemedy.ONE_DOCUMENT)
            .contains(plan().cure())
        ? null
        : plan().key();
  }
}
