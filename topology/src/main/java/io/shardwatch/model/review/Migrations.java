package io.shardwatch.model.review;

import io.shardwatch.model.Figures;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.remedy.Commands;
import io.shardwatch.model.review.Review.Action;
import io.shardwatch.model.review.Review.Migration;
import io.shardwatch.model.routing.CollectionDetails;
import io.shardwatch.model.routing.ZoneRange;
import java.util.ArrayList;
import java.util.List;

/** The way from the present key to a new one, with its ranges where the review predicted them. */
record Migrations(Subject subject, Review.Key target) {

  Action action() {
    KeyPattern current = subject.currentKey();
    if (current == null) {
      return Action.SHARD;
    }
    return current.sharedFields(target.pattern()) == current.size()
        ? Action.REFINE
        : Action.RESHARD;
  }

  Migration plan() {
    KeyPattern key = target.pattern();
    var commands = new Commands(subject.namespace());
    List<String> notes = new ArrayList<>();
    List<String> steps = new ArrayList<>();
    if (!Checks.hasSupportingIndex(subject, key).orElse(false)) {
      steps.add(commands.createIndex(key));
    }
    List<ZoneRange> zones = Zones.under(key, subject).orElse(List.of());
    List<Commands.Placed> ranges =
        zones.isEmpty()
            ? new Split(target.prediction().splitPoints(), target.prediction().owners()).ranges(key)
            : List.of();
    boolean placesAtOnce = action() == Action.RESHARD && subject.shape().isAtLeast(8);
    switch (action()) {
      case SHARD -> {
        notes.add(
            subject.shape().sharded()
                ? "Sharding moves no data by itself; the moves after it do."
                : "This needs a sharded cluster first. Put its shards' names in the commands.");
        steps.add(commands.shard(key));
      }
      case REFINE -> {
        notes.add(
            "A refine changes only metadata, keeps the zones and needs no free space. The moves"
                + " after it copy data, about one chunk size at a time.");
        steps.add(commands.refine(key));
      }
      default -> {
        notes.add("A reshard copies the whole collection. " + freeSpace());
        notes.add(
            "It needs I/O under 50%, CPU under 80%, about 24 hours of oplog and no index build"
                + " running. It takes at least 5 minutes and blocks writes for about 2 seconds."
                + " Atlas Search indexes must be rebuilt after it.");
        notes.add(
            "Until it ends, updates and deletes of one document should name both the old key and"
                + " the new one.");
        steps.add(commands.reshard(key, zones, placesAtOnce ? ranges : List.of()));
      }
    }
    if (ranges.isEmpty()) {
      notes.add(
          "The zones and the balancer will place the ranges. The predicted shares leave the zones"
              + " out of account.");
    } else {
      notes.add(
          "The balancer evens out bytes and could undo this placement, so the commands turn it off"
              + " for this collection. To turn it on again, first pin the ranges with zones.");
      steps.addAll(
          placesAtOnce ? List.of(commands.disableBalancing()) : commands.move(key, ranges));
    }
    return new Migration(notes, steps);
  }

  private String freeSpace() {
    CollectionDetails.Sizes sizes = subject.sizes();
    if (sizes == null) {
      return "Its size is not known, so free space was not checked: each shard needs (data +"
          + " indexes) × 2 / shards.";
    }
    return "With %s of data and %s of indexes, each shard needs %s free."
        .formatted(
            Figures.bytes((double) sizes.dataBytes()),
            Figures.bytes((double) sizes.indexBytes()),
            Figures.bytes(
                2.0 * (sizes.dataBytes() + sizes.indexBytes()) / subject.shards().size()));
  }
}
