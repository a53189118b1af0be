package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Reads the steps off a key space whose pieces have been given their new shards. */
final class Moves {
  /** A trade's size is an estimate, so the script may take this much more. */
  private static final double SPARE = 0.5;

  private Moves() {}

  static List<Step> in(KeySpace space) {
    List<Step> steps = new ArrayList<>();
    List<Run> busy = new ArrayList<>(space.stretches(piece -> piece.hasMoved() && !piece.traded()));
    // A plan that is stopped half way has then done the most good.
    busy.sort(Comparator.comparingDouble(run -> -run.load() / Math.max(1, run.bytes())));
    for (Run run : busy) {
      Piece first = space.pieces().get(run.from());
      steps.add(new Step.MoveRange(space.rangeOf(run), first.home(), first.shard()));
    }
    for (Run run : space.stretches(piece -> piece.hasMoved() && piece.traded())) {
      Piece first = space.pieces().get(run.from());
      steps.add(
          new Step.Trade(space.rangeOf(run), spareAfter(space, run), first.home(), first.shard()));
    }
    return steps;
  }

  /** For the pieces that should stay, where the balancer may take them while the script runs. */
  static List<Step> keeping(KeySpace space, Predicate<Piece> which) {
    return space.stretches(which.and(piece -> !piece.hasMoved())).stream()
        .<Step>map(
            run -> {
              String home = space.pieces().get(run.from()).home();
              return new Step.MoveRange(space.rangeOf(run), home, home);
            })
        .toList();
  }

  /** For the busy ranges on shards that end up with more bytes than the balancer allows. */
  static List<Step> pinning(KeySpace space, Balancer balancer) {
    Map<String, Double> bytes = space.bytes();
    double least =
        balancer.shape().shardsIn(null).stream()
            .mapToDouble(shard -> bytes.getOrDefault(shard, 0.0))
            .min()
            .orElse(0);
    Predicate<Piece> atRisk =
        piece ->
            bytes.getOrDefault(piece.shard(), 0.0) - least > Balancer.AIM * balancer.chunkBytes();
    return space
        .stretches(atRisk.and(piece -> piece.hasMoved() && !piece.traded() && piece.zone() == null))
        .stream()
        .<Step>map(run -> new Step.Pin(space.rangeOf(run), space.pieces().get(run.from()).shard()))
        .toList();
  }

  /** As far as the keys after a trade are of its kind, and about as cold. */
  private static KeyValue spareAfter(KeySpace space, Run trade) {
    Piece last = space.pieces().get(trade.to() - 1);
    double negligible = 0.01 * space.rates().on(last.home());
    double load = 0;
    double bytes = 0;
    for (Piece next : space.pieces().subList(trade.to(), space.pieces().size())) {
      load += next.load();
      bytes += next.bytes();
      if (next.hasMoved()
          || !next.movable()
          || !next.home().equals(last.home())
          || !Objects.equals(next.zone(), last.zone())
          || bytes > SPARE * trade.bytes()
          || load > trade.load() + negligible) {
        return next.range().min();
      }
    }
    return KeyRange.ALL.max();
  }
}
