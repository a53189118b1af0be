package io.shardwatch.store;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.window.KeyWindows;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.ShardCounts;
import java.util.List;

/**
 * Up to 0.3.0, the key window's index held each step's counts, on two shelves. This moves them,
 * once, as the judge opens.
 */
public final class StepMigration {
  /** One step of a collection. */
  public record OldStep(
      long start, long firstSlice, ShardCounts counts, List<KeyPattern> candidates) {}

  /** A collection's steps. */
  public record OldIndex(List<OldStep> steps) {}

  private StepMigration() {}

  public static void run(Shelves shelves) {
    for (String name : List.of("step", "step-added")) {
      Shelf<OldIndex> old = shelves.open(name, OldIndex.class);
      var windows = new KeyWindows(shelves.unmirrored(), 0, 1);
      for (String namespace : old.keys("")) {
        for (OldStep step : requireNonNull(old.get(namespace)).steps) {
          windows.addStep(namespace, step.start, step.firstSlice, step.counts, step.candidates);
        }
        old.delete(namespace);
      }
    }
  }
}
