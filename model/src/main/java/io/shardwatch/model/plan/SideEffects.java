package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Keeps moves that cool one metric from heating a shard in another. */
record SideEffects(PlanContext context) {
  /** Shares of writes and of bytes that differ by less are taken to be of equal documents. */
  private static final double SAME_SHARE = 0.05;

  /**
   * The shards that a change in the collection's writes would heat, in the metrics that the plan is
   * not made for. Busy time does not move with the operations, since they queue on a hot shard.
   */
  Set<String> heatedBy(Rates before, Rates after) {
    Set<String> heated =
        new TreeSet<>(
            context.metric() == Metric.WRITES
                ? along(Metric.READS, before, after)
                : context.in(Metric.WRITES).overloadedBy(after));
    // Bytes that are spread like the writes have been reckoned with as writes.
    Rates bytes = context.all().in(Metric.WRITE_BYTES);
    Rates writes = context.all().in(Metric.WRITES);
    if (bytes.total().keySet().stream()
        .anyMatch(
            shard ->
                Math.abs(bytes.on(shard) / bytes.sum() - writes.on(shard) / writes.sum())
                    > SAME_SHARE)) {
      heated.addAll(along(Metric.WRITE_BYTES, before, after));
    }
    return heated;
  }

  /**
   * Load that all shards have alike follows the data, which trades keep even. Of the rest, a shard
   * is taken to hand on the same share as of the metric that is moved.
   */
  private Set<String> along(Metric metric, Rates before, Rates after) {
    PlanContext other = context.in(metric);
    Map<String, Double> moves = after.minus(before).total();
    Map<String, Double> gains = new TreeMap<>(moves);
    gains.values().removeIf(more -> more <= 0);
    double alike = gains.keySet().stream().mapToDouble(other.own()::on).average().orElse(0);
    Map<String, Double> change = new TreeMap<>();
    moves.forEach(
        (shard, more) -> {
          if (more < 0) {
            change.put(shard, Math.max(0, other.own().on(shard) - alike) * more / before.on(shard));
          }
        });
    double moved = -Rates.free(change).sum();
    double gained = Rates.free(gains).sum();
    gains.forEach((shard, more) -> change.put(shard, moved * more / gained));
    return other.overloadedBy(other.own().plus(Rates.free(change)));
  }
}
