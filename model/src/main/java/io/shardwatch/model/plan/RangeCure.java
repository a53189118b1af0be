package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.CollectionEvidence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The cures that move ranges, under the current key or a refined one. */
record RangeCure(CollectionEvidence collection, PlanContext context) {
  /** Moves that leave a shard hot are worth making if they take this share of its load off it. */
  private static final double MIN_RELIEF = 0.1;

  /**
   * Levels the whole load of the shards.
   *
   * @param blamed the shards to cool
   */
  Draft level(KeySpace start, Set<String> blamed) {
    Draft traded = safest(start, start, blamed, piece -> true, false);
    if (start.isSized() && !context.cools(blamed, traded.after())) {
      Draft pinned = safest(start, start, blamed, piece -> true, true);
      if (context.cools(blamed, pinned.after())) {
        return pinned;
      }
    }
    return isWorthwhile(traded, blamed)
        ? traded
        : Draft.nothing(obstacle(start, blamed), start.rates());
  }

  /**
   * Spreads the values that a refine has made divisible. That alone lasts as they grow, so the
   * other collections' load counts only if it would leave the shards uneven.
   */
  Draft spread(KeySpace start, Set<String> blamed) {
    Predicate<Piece> divided = Piece::divided;
    KeySpace settled = settled(start);
    Set<String> holders = new TreeSet<>(blamed);
    settled.pieces().stream()
        .filter(divided.or(Piece::hasMoved))
        .forEach(piece -> holders.add(piece.shard()));
    Draft alone =
        draft(start, levelled(settled, Rates.NONE, holders, divided, false), divided, false);
    double allowed =
        blamed.isEmpty()
            ? Math.max(Leveller.EVEN_ENOUGH, 1.02 * context.unevenness(start.rates()))
            : Leveller.EVEN_ENOUGH;
    if (context.isSafe(alone.before(), alone.after())
        && context.cools(blamed, alone.after())
        && context.unevenness(alone.after()) <= allowed) {
      return alone;
    }
    Draft traded = safest(start, settled, holders, divided, false);
    if (start.isSized() && !context.cools(blamed, traded.after())) {
      Draft pinned = safest(start, settled, holders, divided, true);
      return context.cools(blamed, pinned.after()) ? pinned : traded;
    }
    return traded;
  }

  /** The first attempt that makes no shard hot, or else one without moves. */
  private Draft safest(
      KeySpace start, KeySpace from, Set<String> sources, Predicate<Piece> first, boolean mayPin) {
    for (PlanContext assumed :
        context.otherPlans().notable().isEmpty()
            ? List.of(context)
            : List.of(context, context.worstCase())) {
      Draft draft =
          draft(start, levelled(from, assumed.others(), sources, first, mayPin), first, mayPin);
      if (context.isSafe(draft.before(), draft.after())) {
        return draft;
      }
    }
    return Draft.moving(start, start, List.of(), collection);
  }

  /** With the given pieces first, and then with any. */
  private KeySpace levelled(
      KeySpace space, Rates others, Set<String> sources, Predicate<Piece> first, boolean mayPin) {
    var leveller = new Leveller(balancer(), context, others, mayPin);
    KeySpace once = leveller.level(space, sources, first);
    Rates loads = others.plus(once.rates());
    double mean = loads.sum() / collection.shape().shardsIn(null).size();
    Set<String> left =
        sources.stream()
            .filter(shard -> loads.on(shard) > (1 + Leveller.EVEN_ENOUGH) / 2 * mean)
            .collect(Collectors.toSet());
    return leveller.level(once, left, piece -> true);
  }

  private Draft draft(KeySpace start, KeySpace end, Predicate<Piece> busy, boolean mayPin) {
    List<Step> more = new ArrayList<>();
    if (!collection.storage().balancing().isOff()) {
      if (mayPin) {
        more.addAll(Moves.pinning(end, balancer()));
      } else if (balancer().findsADifferenceOf(Balancer.ACTS_AT, start)
          && end.pieces().stream().anyMatch(Piece::hasMoved)
          && !start.pieces().stream().allMatch(busy)) {
        more.addAll(Moves.keeping(end, busy));
      }
    }
    return Draft.moving(start, end, more, collection);
  }

  /**
   * A value that was too large to move has kept its shard over-full, and the balancer starts on it
   * as soon as it is divisible. The plan makes those moves itself, so that it can predict the end.
   */
  private KeySpace settled(KeySpace start) {
    if (collection.storage().balancing().isOff()
        || !balancer().findsADifferenceOf(Balancer.ACTS_AT - 1, start)) {
      return start;
    }
    KeySpace space = start;
    for (Run stretch : start.stretches(piece -> piece.divided() && piece.movable())) {
      Piece first = start.pieces().get(stretch.from());
      Map<String, Double> before = space.bytes();
      double mean = balancer().meanIn(first.zone(), before);
      int next = stretch.from();
      for (String target :
          context.targetsIn(first.zone()).stream()
              .sorted(Comparator.comparingDouble(shard -> before.getOrDefault(shard, 0.0)))
              .toList()) {
        double bytes =
            Math.min(
                space.bytes().getOrDefault(first.home(), 0.0) - mean,
                mean - before.getOrDefault(target, 0.0));
        if (bytes > balancer().chunkBytes() / 2.0) {
          int end = space.indexAfter(new Run(next, stretch.to(), 0, 0), bytes, Piece::bytes);
          space = space.with(space.run(next, end), target, false);
          next = end;
        }
      }
    }
    return space;
  }

  private boolean isWorthwhile(Draft draft, Set<String> blamed) {
    return !draft.steps().isEmpty()
        && (context.cools(blamed, draft.after())
            || blamed.stream()
                .anyMatch(
                    shard ->
                        draft.before().on(shard) - draft.after().on(shard)
                            >= MIN_RELIEF
                                * (context.others().on(shard) + draft.before().on(shard))));
  }

  private NoRemedy obstacle(KeySpace space, Set<String> blamed) {
    var leveller = new Leveller(balancer(), context, context.others(), false);
    List<String> above =
        blamed.stream().filter(shard -> leveller.hasRoom(space, shard, null)).toList();
    if (above.isEmpty()) {
      return !context.plansNeededBy(space.rates()).isEmpty() && context.cools(blamed, space.rates())
          ? NoRemedy.OTHER_PLANS
          : NoRemedy.NO_ROOM;
    }
    boolean held =
        above.stream()
            .allMatch(
                shard ->
                    space.zonesOn(shard).stream()
                        .limit(1)
                        .anyMatch(zone -> !leveller.hasRoom(space, shard, zone.orElse(null))));
    return held ? NoRemedy.HELD_BY_ZONES : NoRemedy.NO_RANGE_TO_MOVE;
  }

  private Balancer balancer() {
    return Balancer.of(collection);
  }
}
