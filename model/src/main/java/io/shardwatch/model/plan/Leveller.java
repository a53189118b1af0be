package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much load goes from which shard to which, so that their whole loads come out even.
 *
 * @param others the load of all other collections
 */
record Leveller(Balancer balancer, PlanContext context, Rates others, boolean mayPin) {
  /** The aim: no shard above this multiple of the mean. */
  static final double EVEN_ENOUGH = 1.25;

  /** A shard that this collection is blamed for sheds load from this multiple of its goal on. */
  private static final double WORTH_A_MOVE = 1.04;

  /** On a large cluster, targets may rise this far above their goal, so that fewer are needed. */
  private static final double MAX_STRETCH = 1.1;

  private static final int FEW_TARGETS = 3;
  private static final int MAX_TARGETS = 24;

  /** A shard is filled to no more than this share of its capacity, while others have room. */
  private static final double USABLE_CAPACITY = 0.75;

  /**
   * @param blamed the shards to cool. Others shed load only if it is well above the mean
   * @param which the pieces that may be taken from them
   */
  KeySpace level(KeySpace start, Set<String> blamed, Predicate<Piece> which) {
    KeySpace space = start;
    Rates first = others.plus(start.rates());
    List<String> busiestFirst =
        balancer.shape().shards().stream()
            .map(Shard::id)
            .sorted(Comparator.comparingDouble(shard -> -first.on(shard)))
            .toList();
    double ownMean = start.rates().sum() / busiestFirst.size();
    for (String source : busiestFirst) {
      if (blamed.contains(source) || space.loadOn(source) > EVEN_ENOUGH * ownMean) {
        for (Optional<String> zone : space.zonesOn(source)) {
          space =
              shed(
                  space,
                  source,
                  zone.orElse(null),
                  blamed.contains(source) ? WORTH_A_MOVE : EVEN_ENOUGH,
                  which);
        }
      }
    }
    return space;
  }

  /** Whether a shard is above its goal among the shards of a zone. */
  boolean hasRoom(KeySpace space, String source, @Nullable String zone) {
    Rates loads = others.plus(space.rates());
    return loads.on(source)
        > WORTH_A_MOVE
            * goals(loads, source, cooler(loads, source, zone)).getOrDefault(source, 0.0);
  }

  private KeySpace shed(
      KeySpace start, String source, @Nullable String zone, double from, Predicate<Piece> which) {
    Rates loads = others.plus(start.rates());
    Set<String> jammed = jammedIn(start);
    List<String> targets =
        cooler(loads, source, zone).stream().filter(shard -> !jammed.contains(shard)).toList();
    Map<String, Double> goals = goals(loads, source, targets);
    double goal = goals.getOrDefault(source, 0.0);
    if (loads.on(source) <= from * goal) {
      return start;
    }
    KeySpace space = start;
    double left = loads.on(source) - goal;
    for (Map.Entry<String, Double> share : shares(left, loads, goals, targets).entrySet()) {
      space =
          new Exchange(balancer, source, share.getKey(), zone, mayPin)
              .shift(space, share.getValue(), left, which);
      left = others.on(source) + space.loadOn(source) - goal;
    }
    return space;
  }

  /** Those that might take load, with any that have a capacity to spare. */
  private List<String> cooler(Rates loads, String source, @Nullable String zone) {
    return context.targetsIn(zone).stream()
        .filter(shard -> !shard.equals(source))
        .filter(
            shard -> loads.on(shard) <= loads.on(source) || capacityOf(shard) > capacityOf(source))
        .toList();
  }

  /** The balancer would take new data straight off a shard whose own it mostly cannot move. */
  private static Set<String> jammedIn(KeySpace space) {
    Map<String, Double> stuck =
        space.pieces().stream()
            .filter(piece -> !piece.movable())
            .collect(Collectors.toMap(Piece::shard, Piece::bytes, Double::sum));
    return stuck.entrySet().stream()
        .filter(shard -> 2 * shard.getValue() >= space.bytes().getOrDefault(shard.getKey(), 0.0))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /**
   * Equally full where all have a capacity. Else one level, but lower where a capacity asks for it.
   */
  private Map<String, Double> goals(Rates loads, String source, List<String> targets) {
    List<String> shards =
        Stream.concat(Stream.of(source), targets.stream())
            .sorted(Comparator.comparingDouble(this::capacityOf))
            .toList();
    double left = shards.stream().mapToDouble(loads::on).sum();
    double fullness = left / shards.stream().mapToDouble(this::capacityOf).sum();
    double usable = fullness > 0 ? fullness : USABLE_CAPACITY;
    Map<String, Double> goals = new HashMap<>();
    for (String shard : shards) {
      double goal =
          Math.min(
              fullness > 0 ? left : left / (shards.size() - goals.size()),
              usable * capacityOf(shard));
      goals.put(shard, goal);
      left -= goal;
    }
    return goals;
  }

  /** Divides the excess among as few of the coolest targets as can take it. */
  private Map<String, Double> shares(
      double excess, Rates loads, Map<String, Double> goals, List<String> targets) {
    ToDoubleFunction<String> room = shard -> goals.getOrDefault(shard, 0.0) - loads.on(shard);
    Map<String, Double> shares = new LinkedHashMap<>();
    double plain = 0;
    double stretched = 0;
    for (String target :
        targets.stream()
            .sorted(Comparator.comparingDouble(room).reversed())
            .limit(MAX_TARGETS)
            .toList()) {
      if (room.applyAsDouble(target) <= 0
          || plain >= excess / WORTH_A_MOVE
          || (shares.size() >= FEW_TARGETS && stretched >= excess)) {
        break;
      }
      double most =
          room.applyAsDouble(target) + (MAX_STRETCH - 1) * goals.getOrDefault(target, 0.0);
      shares.put(target, most);
      plain += room.applyAsDouble(target);
      stretched += most;
    }
    // First up to the goals, in proportion; only the rest goes beyond them.
    double within = Math.min(1, excess / plain);
    double beyond = Math.min(1, Math.max(0, excess - plain) / (stretched - plain));
    shares.replaceAll(
        (target, most) ->
            within * room.applyAsDouble(target) + beyond * (most - room.applyAsDouble(target)));
    return shares;
  }

  private double capacityOf(String shard) {
    return requireNonNullElse(context.limits().capacityOf(shard), Double.POSITIVE_INFINITY);
  }
}
