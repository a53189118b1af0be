package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps moves that cool one metric from heating a shard in another. */
record SideEffects(Backdrop backdrop) {
  /** Shares of writes and of bytes that differ by less are taken to be of equal documents. */
  private static final double SAME_SHARE = 0.05;

  /**
   * The moves, or others that spare the shards which they would heat, or else none.
   *
   * @param heatedBy gives the shards that a draft would heat
   * @param sparing makes a draft that gives those shards nothing
   */
  static Draft avoided(
      Draft draft, Function<Draft, Set<String>> heatedBy, Function<Set<String>, Draft> sparing) {
    boolean moves = draft.cure() == Cure.MOVE_RANGES || draft.cure() == Cure.MOVE_COLLECTION;
    Set<String> heated = moves ? heatedBy.apply(draft) : Set.of();
    if (heated.isEmpty()) {
      return draft;
    }
    Draft other = sparing.apply(heated);
    return other.cure() == Cure.MOVE_RANGES && heatedBy.apply(other).isEmpty()
        ? other
        : Draft.nothing(Cure.HEATS_ANOTHER_METRIC, draft.before());
  }

  /** The shards that a change in the collection's writes would heat in bytes, reads or time. */
  Set<String> ofWrites(Rates before, Rates after) {
    Set<String> heated = new TreeSet<>(along(Metric.READS, before, after));
    heated.addAll(ofBytes(before, after));
    heated.addAll(ofTime(before, after));
    return heated;
  }

  /** The same for a change in its reads, which takes those writes along. */
  Set<String> ofReads(Draft reads, Rates writes) {
    Set<String> heated = new TreeSet<>(backdrop.overloadedBy(writes));
    heated.addAll(ofBytes(backdrop.own(), writes));
    heated.addAll(ofTime(reads.before(), reads.after()));
    return heated;
  }

  /** Bytes that are spread like the writes have been reckoned with as writes. */
  private Set<String> ofBytes(Rates before, Rates after) {
    Rates bytes = backdrop.in(Metric.WRITE_BYTES).now();
    Rates writes = backdrop.now();
    boolean differ =
        bytes.total().keySet().stream()
            .anyMatch(
                shard ->
                    Math.abs(bytes.on(shard) / bytes.sum() - writes.on(shard) / writes.sum())
                        > SAME_SHARE);
    return differ ? along(Metric.WRITE_BYTES, before, after) : Set.of();
  }

  /**
   * Operations queue on a hot shard, so their time does not move with them. It only rules out the
   * shards whose alert names it.
   */
  private Set<String> ofTime(Rates before, Rates after) {
    return backdrop.slow().stream()
        .filter(shard -> after.on(shard) > before.on(shard))
        .collect(Collectors.toSet());
  }

  /**
   * Load that all shards have alike follows the data, which trades keep even. Of the rest, a shard
   * is taken to hand on the same share as of the metric that is moved.
   */
  private Set<String> along(Metric metric, Rates before, Rates after) {
    Backdrop other = backdrop.in(metric);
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
