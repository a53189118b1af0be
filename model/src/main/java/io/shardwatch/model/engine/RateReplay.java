package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.RatePeaks;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.facts.load.RateSlices;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
      List<Alert> firing,
      List<Headroom> headroom) {}

  private final RateSeries series;
  private final RateSlices slices;
  private final long windowSlices;
  private final long judgedFrom;
  private final RuleSettings settings;
  private final JudgeView view;
  private final ClusterFacts idle;
  private final ShardObserver observer;
  private final Deque<double[]> window = new ArrayDeque<>();
  private final List<RatePeaks.Builder> peaks;
  private final List<Alert> alerts = new ArrayList<>();
  private ClusterShape shape;
  private JudgeState state = JudgeState.NONE;

  private RateReplay(RateSeries series, RuleSettings settings, long judgedFrom) {
    this.judgedFrom = judgedFrom;
    this.series = series;
    slices = new RateSlices(series);
    peaks = series.shards().stream().map(shard -> new RatePeaks.Builder()).toList();
    windowSlices = settings.shards().windowSeconds() / Slices.SECONDS;
    this.settings = settings;
    view = new JudgeView(settings, new Catalog(), Scope.ALL, Shelves.onHeap());
    idle = view.facts();
    shape = idle.shape();
    observer = new ShardObserver(settings, view);
  }

  public static Result of(RateSeries series, RuleSettings settings) {
    return of(series, settings, 0);
  }

  /**
   * @param judgedFrom the time before this only gives the forecasts their history
   */
  public static Result of(RateSeries series, RuleSettings settings, long judgedFrom) {
    return new RateReplay(series, settings, judgedFrom).play(series.step());
  }

  /** A hole is treated as the monitor treats a gap: it is not judged, and resolves nothing. */
  private Result play(long step) {
    int holes = 0;
    long holeSeconds = 0;
    long known = slices.from();
    for (long slice = slices.from(); slice < slices.until(); slice += Slices.SECONDS) {
      double[] rates = slices.ratesIn(slice);
      if (rates == null) {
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
        judge(known);
        window.removeFirst();
      }
    }
    Map<String, RatePeaks> built = new LinkedHashMap<>();
    for (int shard = 0; shard < peaks.size(); shard++) {
      if (!peaks.get(shard).isEmpty()) {
        built.put(series.shards().get(shard), peaks.get(shard).build());
      }
    }
    return new Result(
        slices.from(),
        slices.until(),
        step,
        holes,
        holeSeconds,
        built,
        List.copyOf(alerts),
        state.firing(),
        view.headroom(shape, state.alerts()));
  }

  private void judge(long now) {
    double[] latest = window.getLast();
    var rates = new double[peaks.size()];
    double lowest = Double.POSITIVE_INFINITY;
    double highest = 0;
    for (int shard = 0; shard < rates.length; shard++) {
      rates[shard] = Double.isNaN(latest[shard]) ? Double.NaN : meanOf(shard);
      if (!Double.isNaN(rates[shard])) {
        peaks.get(shard).add(now, rates[shard]);
        lowest = Math.min(lowest, rates[shard]);
        highest = Math.max(highest, rates[shard]);
      }
    }
    boolean sampled = now % LoadHistory.SAMPLE_SECONDS == 0;
    // Between two samples of the history, a calm cluster gives the rules nothing to do.
    boolean calm = state.isEmpty() && highest < settings.shards().lowestLineBeside(lowest);
    if (sampled || !(calm || now < judgedFrom)) {
      judge(now, rates, sampled ? parts() : SourceLoads.NONE);
    }
  }

  private void judge(long now, double[] rates, SourceLoads parts) {
    Map<String, Double> byShard = new LinkedHashMap<>();
    for (int shard = 0; shard < rates.length; shard++) {
      if (!Double.isNaN(rates[shard])) {
        byShard.put(series.shards().get(shard), rates[shard]);
      }
    }
    shape = ClusterShape.ofShards(byShard.keySet(), slices::joinedAt, now);
    ClusterFacts facts = idle.withWriteRates(now, shape, byShard, parts);
    if (now < judgedFrom) {
      observer.learn(facts);
      return;
    }
    List<Observation> observed = observer.observe(facts, state.alerts());
    if (!state.isEmpty() || observed.stream().anyMatch(Observation.Holds.class::isInstance)) {
      JudgeState.Judged judged = state.after(observed, facts, settings);
      state = judged.state();
      alerts.addAll(judged.changes());
    }
  }

  /** Parts of one name on several shards are one source. */
  private SourceLoads parts() {
    Map<String, Map<String, Double>> byName = new HashMap<>();
    for (int i = 0; i < series.parts().size(); i++) {
      RateSeries.Part part = series.parts().get(i);
      double rate = meanOf(peaks.size() + i);
      if (rate > 0) {
        byName.computeIfAbsent(part.name(), name -> new TreeMap<>()).put(part.shard(), rate);
      }
    }
    List<SourceLoad> loads = new ArrayList<>();
    byName.forEach((name, byShard) -> loads.add(SourceLoad.exact(name, Rates.free(byShard))));
    return series.parts().isEmpty() ? SourceLoads.UNKNOWN : SourceLoads.busiestOf(loads, 0);
  }

  /** Over the window, in which a column counts as idle while it has no rate. */
  private double meanOf(int column) {
    double sum = 0;
    for (double[] slice : window) {
      sum += Double.isNaN(slice[column]) ? 0 : slice[column];
    }
    return sum / windowSlices;
  }
}
