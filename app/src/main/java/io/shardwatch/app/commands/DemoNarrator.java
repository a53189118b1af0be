package io.shardwatch.app.commands;

import io.shardwatch.model.Figures;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import io.shardwatch.simulation.Story;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Tells what the operator does, once the monitor has got there, so that it fits the alerts. */
final class DemoNarrator {
  private final Consumer<String> notes;
  private final Deque<Story.Act> untold = new ArrayDeque<>();

  DemoNarrator(Consumer<String> notes) {
    this.notes = notes;
  }

  void remember(List<Story.Act> acts) {
    untold.addAll(acts);
  }

  void tellUntil(long judged) {
    while (!untold.isEmpty() && untold.element().time() < judged) {
      Story.Act act = untold.remove();
      Plan plan = act.plan();
      String operator = Instant.ofEpochSecond(act.time()) + " OPERATOR ";
      if (act.index() == 0) {
        notes.accept(
            operator
                + "applies plan %s to %s, in %s"
                    .formatted(
                        plan.id(), plan.namespace(), Figures.plural(plan.steps().size(), "step")));
      }
      notes.accept(operator + describe(act.step()) + (act.isLast() ? ". Done." : ""));
    }
  }

  private static String describe(Step step) {
    if (step instanceof Step.CreateIndex index) {
      return "creates the index " + index.key();
    }
    if (step instanceof Step.SetKey set) {
      return (set instanceof Step.Refine ? "refines the key to " : "reshards on ") + set.key();
    }
    if (step instanceof Step.MoveRange move) {
      return move.fromShard().equals(move.toShard())
          ? "keeps a range on " + move.toShard()
          : "moves a range from " + move.fromShard() + " to " + move.toShard();
    }
    if (step instanceof Step.Trade trade) {
      return "trades cold data from " + trade.fromShard() + " to " + trade.toShard();
    }
    return step instanceof Step.Pin pin ? "pins a range to " + pin.shard() : "splits a chunk";
  }
}
