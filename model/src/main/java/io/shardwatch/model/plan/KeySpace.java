package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.evidence.Weighted;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.EvenCut;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Placement;
import io.shardwatch.model.mongo.routing.ZoneMap;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A collection's keys in pieces, with each piece's load, size and shard.
 *
 * @param pieces in key order, without gaps
 */
record KeySpace(List<Piece> pieces, Weights weights) {
  /**
   * @param stuck further ranges that cannot move
   */
  static KeySpace of(
      Placement placement, List<ZoneRange> zones, Weights weights, List<KeyRange> stuck) {
    var zoneMap = new ZoneMap(zones);
    NavigableMap<KeyValue, double[]> cuts = new TreeMap<>();
    Stream.concat(
            zoneMap.bounds().stream(),
            placement.ranges().stream().map(placed -> placed.range().min()))
        .forEach(bound -> cuts.put(bound, new double[2]));
    add(cuts, weights.load(), 0);
    add(cuts, requireNonNullElse(weights.bytes(), List.of()), 1);
    List<Piece> pieces = new ArrayList<>(cuts.size());
    KeyValue max = KeyRange.ALL.max();
    for (Map.Entry<KeyValue, double[]> cut : cuts.descendingMap().entrySet()) {
      KeyValue min = cut.getKey();
      String shard = placement.shardAt(min);
      boolean movable =
          !weights.oversized().contains(min)
              && stuck.stream().noneMatch(range -> range.contains(min));
      pieces.add(
          new Piece(
              new KeyRange(min, max),
              zoneMap.zoneAt(min),
              shard,
              shard,
              false,
              cut.getValue()[0],
              cut.getValue()[1],
              movable,
              false));
      max = min;
    }
    Collections.reverse(pieces);
    return new KeySpace(pieces, weights);
  }

  boolean isSized() {
    return weights.bytes() != null;
  }

  /** Marks them once, since a plan looks at each piece hundreds of times. */
  KeySpace dividing(Predicate<Piece> which) {
    return new KeySpace(
        pieces.stream().map(piece -> which.test(piece) ? piece.asDivided() : piece).toList(),
        weights);
  }

  KeySpace with(Run run, String shard, boolean inTrade) {
    List<Piece> after = new ArrayList<>(pieces);
    after.subList(run.from(), run.to()).replaceAll(piece -> piece.on(shard, inTrade));
    return new KeySpace(after, weights);
  }

  /**
   * Takes the load that has no known place to lie where its shard's data does, and move with it.
   */
  KeySpace withLooseLoadOnTheData() {
    Map<String, Double> held = bytes();
    Map<String, Double> loose = new TreeMap<>(weights.looseLoad());
    List<Piece> loaded = new ArrayList<>(pieces.size());
    for (Piece piece : pieces) {
      double share =
          piece.bytes() > 0 ? piece.bytes() / requireNonNull(held.get(piece.shard())) : 0;
      double load = share * weights.looseLoad().getOrDefault(piece.shard(), 0.0);
      loose.computeIfPresent(piece.shard(), (shard, left) -> Math.max(0, left - load));
      loaded.add(piece.busierBy(load));
    }
    return new KeySpace(
        loaded,
        new Weights(
            weights.load(), weights.bytes(), loose, weights.looseBytes(), weights.oversized()));
  }

  Rates rates() {
    Rates.Builder rates = new Rates.Builder().add(Rates.free(weights.looseLoad()), 1);
    for (Run run : stretches(piece -> true)) {
      Piece first = pieces.get(run.from());
      if (run.load() > 0) {
        rates.add(first.shard(), ZoneRange.unlessPin(first.zone()), run.load());
      }
    }
    return rates.build();
  }

  /** One shard's part of {@link #rates}, for a fraction of the cost. */
  double loadOn(String shard) {
    double load = weights.looseLoad().getOrDefault(shard, 0.0);
    for (Piece piece : pieces) {
      load += piece.shard().equals(shard) ? piece.load() : 0;
    }
    return load;
  }

  Map<String, Double> bytes() {
    Map<String, Double> bytes = new TreeMap<>(weights.looseBytes());
    for (Run run : stretches(piece -> true)) {
      bytes.merge(pieces.get(run.from()).shard(), run.bytes(), Double::sum);
    }
    return bytes;
  }

  double sum(Predicate<Piece> which, ToDoubleFunction<Piece> weight) {
    return pieces.stream().filter(which).mapToDouble(weight).sum();
  }

  Placement placement() {
    return Placement.merged(
        pieces.stream().map(piece -> new PlacedRange(piece.range(), piece.shard())).toList());
  }

  /** The longest runs of such pieces that stay within one zone, and have one home and one shard. */
  List<Run> stretches(Predicate<Piece> which) {
    List<Run> stretches = new ArrayList<>();
    int from = -1;
    for (int i = 0; i <= pieces.size(); i++) {
      boolean inside = i < pieces.size() && which.test(pieces.get(i));
      if (from >= 0 && !(inside && alike(pieces.get(from), pieces.get(i)))) {
        stretches.add(run(from, i));
        from = -1;
      }
      if (from < 0 && inside) {
        from = i;
      }
    }
    return stretches;
  }

  Run run(int from, int to) {
    double load = 0;
    double bytes = 0;
    for (Piece piece : pieces.subList(from, to)) {
      load += piece.load();
      bytes += piece.bytes();
    }
    return new Run(from, to, load, bytes);
  }

  KeyRange rangeOf(Run run) {
    return new KeyRange(
        pieces.get(run.from()).range().min(), pieces.get(run.to() - 1).range().max());
  }

  /** The first index in a run before which lies the given amount of some weight. */
  int indexAfter(Run run, double amount, ToDoubleFunction<Piece> weight) {
    int index = run.from();
    for (double passed = 0;
        index < run.to() && passed + weight.applyAsDouble(pieces.get(index)) / 2 <= amount;
        index++) {
      passed += weight.applyAsDouble(pieces.get(index));
    }
    return index;
  }

  /**
   * The zones in which a shard has writes that could move, busiest first. Empty stands for no zone.
   */
  List<Optional<String>> zonesOn(String shard) {
    Map<Optional<String>, Double> load = new LinkedHashMap<>();
    pieces.stream()
        .filter(piece -> piece.shard().equals(shard) && piece.load() > 0)
        .forEach(piece -> load.merge(Optional.ofNullable(piece.zone()), piece.load(), Double::sum));
    return load.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean alike(Piece a, Piece b) {
    return Objects.equals(a.zone(), b.zone())
        && a.home().equals(b.home())
        && a.shard().equals(b.shard())
        && a.traded() == b.traded();
  }

  /** A position that cannot be a bound counts for the piece before it. */
  private static void add(
      NavigableMap<KeyValue, double[]> cuts, List<Weighted> points, int column) {
    for (Weighted point : points) {
      double[] sums =
          EvenCut.canBeABound(point.position())
              ? cuts.computeIfAbsent(point.position(), position -> new double[2])
              : requireNonNull(cuts.floorEntry(point.position())).getValue();
      sums[column] += point.weight();
    }
  }
}
