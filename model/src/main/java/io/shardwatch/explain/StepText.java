package io.shardwatch.explain;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.util.List;

/** Says what each step of a plan does. It names key values. */
public record StepText(Plan plan) {

  public List<String> sentences() {
    return plan.steps().stream().map(this::of).toList();
  }

  private String of(Step step) {
    if (step instanceof Step.CreateIndex index) {
      return "Build the index " + index.key() + '.';
    }
    if (step instanceof Step.SetKey set) {
      String verb = step instanceof Step.Reshard ? "Reshard to " : "Shard on ";
      return (step instanceof Step.Refine ? "Refine the key to " : verb) + set.key() + '.';
    }
    if (step instanceof Step.Split split) {
      return "Split the chunk " + range(split.chunk()) + '.';
    }
    if (step instanceof Step.MoveRange move) {
      return move.fromShard().equals(move.toShard())
          ? "Keep %s on %s.".formatted(range(move.range()), move.toShard())
          : "Move %s from %s to %s."
              .formatted(range(move.range()), move.fromShard(), move.toShard());
    }
    if (step instanceof Step.Trade trade) {
      return "In exchange, move cold data from %s to %s: about %s."
          .formatted(trade.fromShard(), trade.toShard(), range(trade.range()));
    }
    if (step instanceof Step.Pin pin) {
      return "Pin %s to %s with a zone.".formatted(range(pin.range()), pin.shard());
    }
    if (step instanceof Step.Zone zone) {
      return "Keep %s on %s with the zone %s."
          .formatted(
              range(zone.range().range()), String.join(", ", zone.shards()), zone.range().zone());
    }
    var move = (Step.MoveCollection) step;
    return "Move the collection from %s to %s.".formatted(move.fromShard(), move.toShard());
  }

  private String range(KeyRange range) {
    KeyPattern key = requireNonNull(plan.key());
    KeyValues values = KeyValues.shown();
    return values.bound(key, range.min()) + " up to " + values.bound(key, range.max());
  }
}
