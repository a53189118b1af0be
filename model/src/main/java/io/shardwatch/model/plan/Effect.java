package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.LoadTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a plan should bring about.
 *
 * @param asOf the time of its figures, in epoch seconds; 0 where no load was measured
 * @param loads in writes, and in the metric that the plan is made for
 * @param countsOn for each shard that the plan alone leaves hot, the collections whose plans take
 *     load off it
 * @param byteShares each shard's share of the collection's bytes afterwards; empty where sizes are
 *     unknown
 * @param bytesMoved null where sizes are unknown
 * @param bytesMargin how far a sample of that size may put {@code bytesMoved} off
 */
public record Effect(
    long asOf,
    Map<Metric, Prediction> loads,
    Map<String, List<String>> countsOn,
    Map<String, Double> byteShares,
    @Nullable Long bytesMoved,
    long bytesMargin) {
  static final Effect NONE = new Effect(0, Map.of(), Map.of(), Map.of(), 0L, 0);

  /** Less of the cluster's load than this is within the noise of a sample. */
  private static final double NOTABLE = 0.005;

  /**
   * One metric by shard.
   *
   * @param before the load of all collections
   * @param alone the same after this plan and no other
   * @param together and after all plans
   * @param own this collection's load afterwards
   */
  public record Prediction(
      Map<String, Double> before,
      Map<String, Double> alone,
      Map<String, Double> together,
      Map<String, Double> own) {
    private static final Prediction NONE = new Prediction(Map.of(), Map.of(), Map.of(), Map.of());

    /** What this plan alone adds to a shard; negative where it takes load off. */
    public double gainOf(String shard) {
      return alone.containsKey(shard) ? alone.get(shard) - before.getOrDefault(shard, 0.0) : 0;
    }

    public boolean relieves(String shard) {
      return gainOf(shard) < -noise();
    }

    boolean burdens(String shard) {
      return gainOf(shard) > noise();
    }

    private double noise() {
      return NOTABLE * Rates.free(before).sum();
    }
  }

  /**
   * As a plan was just worked out.
   *
   * @param after the collection's load afterwards, in the metrics for which that is known
   * @param bytesPerDocument what each sampled document stands for; 0 where the bytes are exact
   */
  static Effect of(
      PlanContext context,
      LoadTable after,
      Map<String, Double> byteShares,
      @Nullable Long moved,
      double bytesPerDocument) {
    Map<Metric, Prediction> loads = new EnumMap<>(Metric.class);
    after
        .byMetric()
        .forEach(
            (metric, own) -> {
              PlanContext load = context.in(metric);
              loads.put(
                  metric,
                  new Prediction(
                      load.byShard(load.now()),
                      load.byShard(load.unplanned().plus(own)),
                      load.byShard(load.others().plus(own)),
                      load.byShard(own)));
            });
    // The upper Poisson limit at four standard errors, since a plan favours ranges that look small.
    double margin =
        moved == null || bytesPerDocument == 0
            ? 0
            : (4 * Math.sqrt(moved / bytesPerDocument + 1) + 5) * bytesPerDocument;
    return new Effect(
        context.asOf(),
        loads,
        context.plansNeededBy(after.in(context.metric())),
        byteShares,
        moved,
        Math.round(margin));
  }

  /**
   * Once another plan has changed. Its own figures stay, and so does their time.
   *
   * @param after the collection's writes afterwards
   */
  Effect beside(PlanContext context, Rates after) {
    Prediction was = in(Metric.WRITES);
    var writes =
        new Prediction(
            was.before, was.alone, context.byShard(context.others().plus(after)), was.own);
    return new Effect(
        asOf,
        Map.of(Metric.WRITES, writes),
        context.plansNeededBy(after),
        byteShares,
        bytesMoved,
        bytesMargin);
  }

  public Prediction in(Metric metric) {
    return loads.getOrDefault(metric, Prediction.NONE);
  }

  /** The collections whose plans a shard needs too; for no shard, those that any needs. */
  public List<String> plansNeededBy(@Nullable String shard) {
    return shard == null
        ? countsOn.values().stream().flatMap(List::stream).distinct().sorted().toList()
        : countsOn.getOrDefault(shard, List.of());
  }
}
