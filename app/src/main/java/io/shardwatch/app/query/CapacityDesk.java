package io.shardwatch.app.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.shardwatch.explain.CapacityJson;
import io.shardwatch.explain.ProjectionJson;
import io.shardwatch.model.plan.WhatIf;
import java.time.Duration;
import java.util.Optional;

/** The outlook and its what-ifs, as their public JSON. */
public final class CapacityDesk {
  private final View view;

  /** Each answer reads many sizes or samples, and the page asks every few seconds. */
  private final Cache<Optional<WhatIf>, ObjectNode> answers =
      Caffeine.newBuilder().maximumSize(8).expireAfterWrite(Duration.ofSeconds(30)).build();

  public CapacityDesk(View view) {
    this.view = view;
  }

  /** With the answer to the query as {@code whatIf}, if it asks anything. */
  public ObjectNode outlook(WhatIfQuery query) {
    Optional<WhatIf> question = query.question();
    new Lookup(view).status();
    ObjectNode outlook =
        answers
            .get(
                Optional.empty(),
                none ->
                    view.ask(
                        judge -> CapacityJson.of(judge.view().capacityReport(), view.cluster())))
            .deepCopy();
    question.ifPresent(
        asked ->
            outlook.set(
                "whatIf",
                answers.get(
                    question,
                    same -> view.ask(judge -> ProjectionJson.of(judge.view().whatIf(asked))))));
    return outlook;
  }
}
