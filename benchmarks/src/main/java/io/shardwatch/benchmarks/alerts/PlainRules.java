package io.shardwatch.benchmarks.alerts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The two rules that people write in Prometheus. */
final class PlainRules {
  private static final int HOLD_SLICES = 12;
  private static final double THRESHOLD = 0.75;
  static final int FITTED_SLICES = 90;
  static final int PREDICTED_SLICES = 180;

  private final Map<String, Deque<Double>> pressures = new HashMap<>();
  private final Map<List<Object>, Integer> streaks = new HashMap<>();
  private final List<Outcome.Warning> warnings = new ArrayList<>();

  /** Takes a shard's rate as a share of its line, once a slice. */
  void add(long now, String shard, double pressure) {
    Deque<Double> recent = pressures.computeIfAbsent(shard, name -> new ArrayDeque<>());
    recent.add(pressure);
    if (recent.size() > FITTED_SLICES) {
      recent.remove();
    }
    debounce(Detector.THRESHOLD, shard, now, pressure >= THRESHOLD);
    debounce(
        Detector.PREDICT_LINEAR,
        shard,
        now,
        recent.size() == FITTED_SLICES && predict(recent) >= 1);
  }

  List<Outcome.Warning> warnings() {
    return warnings;
  }

  private void debounce(Detector detector, String shard, long now, boolean holds) {
    int streak =
        streaks.merge(
            List.of(detector, shard), holds ? 1 : 0, (before, one) -> holds ? before + 1 : 0);
    if (streak == HOLD_SLICES + 1) {
      warnings.add(new Outcome.Warning(detector, shard, now));
    }
  }

  private static double predict(Collection<Double> values) {
    int n = values.size();
    double x = -(n - 1) / 2.0;
    double sum = 0;
    double moment = 0;
    for (double value : values) {
      sum += value;
      moment += x++ * value;
    }
    double slope = moment / (n * ((double) n * n - 1) / 12);
    return sum / n + slope * ((n - 1) / 2.0 + PREDICTED_SLICES);
  }
}
