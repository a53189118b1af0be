package io.shardwatch.benchmarks.alerts;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** When one shard of a {@link RateCluster} really was at its line, worked out without the judge. */
final class Heat {
  /** A spell is this many hot minutes in a row. */
  static final int SPELL = 10;

  /** A warning is right if a spell starts within this many minutes. */
  static final int HORIZON = 2 * RateCluster.DAY;

  private final double[] rates;
  private final double[] skewLine;
  private final double capacity;

  /** The minutes at which a spell's worth of hot minutes starts. */
  private final BitSet spells = new BitSet();

  private final BitSet hot = new BitSet();

  Heat(RateCluster cluster, int shard) {
    rates = cluster.load()[shard];
    capacity = requireNonNullElse(cluster.capacity(), Double.POSITIVE_INFINITY);
    skewLine = new double[rates.length];
    var peers = new double[cluster.shards() - 1];
    int run = 0;
    for (int minute = rates.length - 1; minute >= 0; minute--) {
      double mean = 0;
      for (int peer = 0; peer < peers.length; peer++) {
        peers[peer] = cluster.load()[peer < shard ? peer : peer + 1][minute];
        mean += peers[peer] / peers.length;
      }
      Arrays.sort(peers);
      skewLine[minute] = Math.max(50, 2 * Math.min(mean, peers[(peers.length - 1) / 2]));
      run = roomAt(minute) <= 0 ? run + 1 : 0;
      hot.set(minute, run > 0);
      spells.set(minute, run >= SPELL);
    }
  }

  double roomAt(int minute) {
    return Math.min(capacity, skewLine[minute]) - rates[minute];
  }

  /** The rate as a share of each line that the shard has. */
  List<double[]> pressures() {
    double[] skew =
        IntStream.range(0, rates.length).mapToDouble(i -> rates[i] / skewLine[i]).toArray();
    return Double.isInfinite(capacity)
        ? List.of(skew)
        : List.of(skew, DoubleStream.of(rates).map(rate -> rate / capacity).toArray());
  }

  /** From that minute on; -1 without one. */
  int nextSpell(int from) {
    return spells.nextSetBit(Math.max(0, from));
  }

  /** Whether a spell starts in those minutes, both included. */
  boolean hasSpell(int from, int to) {
    return nextSpell(from) >= 0 && nextSpell(from) <= to;
  }

  boolean touchesTheLine(int from, int to) {
    return hot.nextSetBit(from) >= 0 && hot.nextSetBit(from) <= to;
  }

  /** The first minutes of the spells that come after the first two days. */
  IntStream spellStarts() {
    return spells.stream().filter(minute -> minute >= HORIZON && !hot.get(minute - 1));
  }

  int endOf(int spell) {
    return hot.nextClearBit(spell);
  }

  /** All but the first two days, and the day after a spell. */
  BitSet judged() {
    var judged = new BitSet();
    judged.set(HORIZON, rates.length);
    spells.stream().forEach(minute -> judged.clear(minute, minute + RateCluster.DAY + SPELL + 1));
    return judged;
  }

  /** The minutes from which the whole horizon is in the data. */
  int scoredUntil() {
    return rates.length - HORIZON;
  }

  /** Those after a calm horizon, and so to be foreseen. */
  IntStream freshSpells() {
    return spellStarts()
        .filter(
            minute ->
                minute >= 3 * RateCluster.DAY && !hasSpell(minute - HORIZON - SPELL, minute - 1));
  }
}
