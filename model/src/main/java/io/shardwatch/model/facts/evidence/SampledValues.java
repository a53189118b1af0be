package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Estimates a key's values from sampled writes, where no sketch has counted them. */
public final class SampledValues {
  private SampledValues() {}

  /** Heaviest first. */
  public static List<KeyProfile.TopValue> top(List<Point> sample) {
    double all = Point.sum(sample);
    List<KeyProfile.TopValue> values = new ArrayList<>();
    for (List<Point> group : Point.byPosition(sample)) {
      double share = Point.sum(group) / all;
      Row latest = group.get(group.size() - 1).row();
      values.add(
          new KeyProfile.TopValue(
              latest.key(), share, 2 * share / Math.sqrt(group.size()), latest.shard()));
    }
    return values.stream()
        .sorted(Comparator.comparingDouble(value -> -value.share()))
        .limit(KeyProfile.TOP_VALUES)
        .toList();
  }

  /** With Chao's estimate of the values that the sample missed. */
  static long distinct(List<Point> sample) {
    Collection<List<Point>> groups = Point.byPosition(sample);
    double once = (double) groups.stream().filter(group -> group.size() == 1).count();
    double twice = (double) groups.stream().filter(group -> group.size() == 2).count();
    return Math.round(
        Math.min(Point.sum(sample), groups.size() + once * (once - 1) / (2 * (twice + 1))));
  }

  /** Of points in time order, the values that only the later half has. */
  static long newValues(List<Point> sample) {
    Set<KeyValue> seen = new HashSet<>();
    sample.subList(0, sample.size() / 2).forEach(point -> seen.add(point.position()));
    return sample.subList(sample.size() / 2, sample.size()).stream()
        .filter(point -> seen.add(point.position()))
        .count();
  }

  static double largestByteShare(List<Point> sample) {
    double largest =
        Point.byPosition(sample).stream()
            .filter(group -> group.size() > 2)
            .mapToDouble(group -> group.stream().mapToDouble(Point::insertedBytes).sum())
            .max()
            .orElse(0);
    return largest / Math.max(1, sample.stream().mapToDouble(Point::insertedBytes).sum());
  }
}
