package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.RatePeaks;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.facts.load.RateSlices;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The shard rules on recorded rates: what the judge would have said, but for causes and plans. */
public final class RateReplay {
  /**
   * Times are epoch seconds.
   *
   * @param alerts every firing, update and resolution, in order
   * @param peaks by shard, for those that were known over a whole window
   */
  public record Result(
      long from,
      long until,
      long step,
      int holes,
      long holeSeconds,
      Map<String, RatePeaks> peaks,
      List<Alert> alerts,
      List<Alert> firing) {}

  private final RateSlices slices;
  private final long windowSlices;
  private final RuleSettings settings;
  private final ClusterFacts idle;
  private final ShardObserver observer;
  private final Deque<Map<String, Double>> window = new ArrayDeque<>();
  private final Map<String, RatePeaks.Builder> peaks = new LinkedHashMap<>();
  private final List<Alert> alerts = new ArrayList<>();
  private JudgeState state = JudgeState.NONE;

  private RateReplay(RateSeries series, RuleSettings settings) {
    slices = new RateSlices(series);
    windowSlices = settings.shards().windowSeconds() / Slices.SECONDS;
    this.settings = settings;
    var view = new JudgeView(settings, new Catalog(), Scope.ALL, Shelves.onHeap());
    idle = view.facts();
    observer = new ShardObserver(settings, view.histories);
  }

  public static Result of(RateSeries series, RuleSettings settings) {
    return new RateReplay(series, settings).play(series.step());
  }

  /** A hole is treated as the monitor treats a gap: it is not judged, and resolves nothing. */
  private Result play(long step) {
    int holes = 0;
    long holeSeconds = 0;
    long known = slices.from();
    for (long slice = slices.from(); slice < slices.until(); slice += Slices.SECONDS) {
      Map<String, Double> rates = slices.ratesIn(slice);
      if (rates.isEmpty()) {
        holes += slice == known ? 1 : 0;
        holeSeconds += Slices.SECONDS;
        continue;
      }
      if (slice > known) {
        window.clear();
        state = state.afterAGap();
        observer.bridge(known, slice);
      }
      known = slice + Slices.SECONDS;
      window.addLast(rates);
      if (window.size() == windowSlices) {
        judge(known, rates.keySet());
        window.removeFirst();
      }
    }
    Map<String, RatePeaks> built = new LinkedHashMap<>();
    peaks.forEach((shard, builder) -> built.put(shard, builder.build()));
    return new Result(
        slices.from(),
        slices.until(),
        step,
        holes,
        holeSeconds,
        built,
        List.copyOf(alerts),
        state.firing());
  }

  private void judge(long now, Set<String> shards) {
    Map<String, Double> rates = new HashMap<>();
    for (String shard : shards) {
      double sum = 0;
      for (Map<String, Double> slice : window) {
        sum += slice.getOrDefault(shard, 0.0);
      }
      rates.put(shard, sum / windowSlices);
      peaks.computeIfAbsent(shard, name -> new RatePeaks.Builder()).add(now, sum / windowSlices);
    }
    ClusterFacts facts =
        idle.withWriteRates(now, ClusterShape.ofShards(shards, slices::joinedAt, now), rates);
    JudgeState.Judged judged =
        state.after(observer.observe(facts, state.alerts()), facts, settings);
    state = judged.state();
    alerts.addAll(judged.changes());
  }
}
