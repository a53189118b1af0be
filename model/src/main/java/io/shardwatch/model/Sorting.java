package io.shardwatch.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.ToLongFunction;

/**
 * A stable sort by a long that each item has. It deals the items into buckets and hardly compares
 * them, which for a few thousand rows is several times as fast as a comparator.
 */
public final class Sorting {
  private static final int FEW = 12;

  private final long[] ranks;
  private final IntBinaryOperator ties;
  private final int[] order;

  private Sorting(long[] ranks, IntBinaryOperator ties) {
    this.ranks = ranks;
    this.ties = ties;
    order = new int[ranks.length];
    Arrays.setAll(order, index -> index);
  }

  /**
   * The indexes of the ranks, lowest rank first.
   *
   * @param ties compares two indexes of equal rank
   */
  public static int[] order(long[] ranks, IntBinaryOperator ties) {
    var sorting = new Sorting(ranks, ties);
    sorting.sort(0, ranks.length);
    return sorting.order;
  }

  public static <T> List<T> by(List<T> items, ToLongFunction<T> rank) {
    return by(items, rank, Comparator.comparingInt(item -> 0));
  }

  public static <T> List<T> by(List<T> items, ToLongFunction<T> rank, Comparator<T> ties) {
    var ranks = new long[items.size()];
    Arrays.setAll(ranks, index -> rank.applyAsLong(items.get(index)));
    List<T> sorted = new ArrayList<>(ranks.length);
    for (int index : order(ranks, (a, b) -> ties.compare(items.get(a), items.get(b)))) {
      sorted.add(items.get(index));
    }
    return Collections.unmodifiableList(sorted);
  }

  private void sort(int from, int to) {
    if (to - from <= FEW) {
      insertEach(from, to);
      return;
    }
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      lowest = Math.min(lowest, ranks[order[i]]);
      highest = Math.max(highest, ranks[order[i]]);
    }
    if (lowest < highest) {
      deal(from, to, lowest, highest - lowest);
    } else {
      Integer[] tied = Arrays.stream(order, from, to).boxed().toArray(Integer[]::new);
      Arrays.sort(tied, ties::applyAsInt);
      for (int i = from; i < to; i++) {
        order[i] = tied[i - from];
      }
    }
  }

  /**
   * Into about as many buckets as there are items, and then sorts each.
   *
   * @param spread unsigned
   */
  private void deal(int from, int to, long lowest, long spread) {
    int shift =
        Math.max(0, Long.numberOfLeadingZeros(to - from) - Long.numberOfLeadingZeros(spread));
    int[] indexes = Arrays.copyOfRange(order, from, to);
    var next = new int[(int) (spread >>> shift) + 2];
    for (int index : indexes) {
      next[(int) ((ranks[index] - lowest) >>> shift) + 1]++;
    }
    next[0] = from;
    for (int bucket = 1; bucket < next.length; bucket++) {
      next[bucket] += next[bucket - 1];
    }
    for (int index : indexes) {
      order[next[(int) ((ranks[index] - lowest) >>> shift)]++] = index;
    }
    int start = from;
    for (int end : next) {
      if (end - start > 1) {
        sort(start, end);
      }
      start = end;
    }
  }

  private void insertEach(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      int index = order[i];
      int at = i;
      for (; at > from && isAfter(order[at - 1], index); at--) {
        order[at] = order[at - 1];
      }
      order[at] = index;
    }
  }

  private boolean isAfter(int a, int b) {
    return ranks[a] == ranks[b] ? ties.applyAsInt(a, b) > 0 : ranks[a] > ranks[b];
  }
}
