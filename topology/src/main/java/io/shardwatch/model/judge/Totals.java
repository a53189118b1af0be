package io.shardwatch.model.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.fold.ShardCounts;
import io.shardwatch.model.fold.Skipped;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Exact counts since the monitor first started. */
final class Totals {
  record Uncounted(Skipped skipped, long late) {}

  private static final String ALL = "all";

  private final Shelf<ShardCounts> writes;
  private final Shelf<Uncounted> others;

  Totals(Shelves shelves) {
    writes = shelves.openMirrored("total", ShardCounts.class);
    others = shelves.openMirrored("skipped", Uncounted.class);
  }

  void add(Summary.Writes summary, boolean late) {
    writes.merge(summary.namespace(), summary.counts(), ShardCounts::plus);
    if (late) {
      others.put(
          ALL, new Uncounted(uncounted().skipped, uncounted().late + summary.counts().routed()));
    }
  }

  void add(Skipped skipped) {
    others.put(ALL, new Uncounted(uncounted().skipped.plus(skipped), uncounted().late));
  }

  Map<String, ShardCounts> writes() {
    Map<String, ShardCounts> byCollection = new TreeMap<>();
    writes
        .keys("")
        .forEach(namespace -> byCollection.put(namespace, requireNonNull(writes.get(namespace))));
    return byCollection;
  }

  Status.Events events() {
    List<ShardCounts> all = writes.values("");
    return new Status.Events(
        all.stream().mapToLong(ShardCounts::routed).sum(),
        all.stream().mapToLong(ShardCounts::unrouted).sum(),
        uncounted().late,
        uncounted().skipped);
  }

  private Uncounted uncounted() {
    return requireNonNullElse(others.get(ALL), new Uncounted(Skipped.NONE, 0));
  }
}
