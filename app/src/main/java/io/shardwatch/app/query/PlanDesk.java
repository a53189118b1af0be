package io.shardwatch.app.query;

import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.PlanText;
import io.shardwatch.explain.Script;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.key.ShellSyntax;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.summary.fold.Summary;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hands out a collection's script, and gives its plan up. */
public record PlanDesk(View view, ReviewDesk reviews) {

  /** That of the plan which its alerts carry, or without one that of its review. */
  public String scriptOf(String namespace) {
    return reviews.answer(new Lookup(view).collection(namespace), "script", PlanDesk::scriptFor);
  }

  /** Fails with the reason if the plan has no steps to take. */
  public static String scriptFor(ReviewInput input) {
    Advice advice = input.published() == null ? Reviewer.review(input).advice() : input.published();
    var text = new PlanText(advice);
    if (advice.plan().steps().isEmpty() || advice.progress() == PlanState.ABANDONED) {
      throw new NotFound("there is no script to run. " + text.sentences().get(0));
    }
    // No line can end its comment early, since printable text has no line breaks.
    Stream<String> words =
        text.sentences().stream().map(sentence -> "// " + ShellSyntax.printable(sentence));
    return Stream.concat(words, Script.of(advice.plan(), KeyValues.shown()).stream())
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /**
   * Returns the plan's id. The judge acts on it with the next slice.
   *
   * @param id of the plan that was meant; empty for whichever the collection has
   */
  public String abandon(String namespace, String id) {
    Advice advice = view.ask(judge -> judge.view().adviceFor(namespace));
    if (advice == null
        || !advice.isOutstanding()
        || !(id.isEmpty() || id.equals(advice.plan().id()))) {
      throw new NotFound(
          namespace + " has no such plan to give up; it may have been done or replaced");
    }
    view.send(new Summary.Abandon(namespace, advice.plan().id()));
    return advice.plan().id();
  }
}
