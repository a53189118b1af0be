package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.forecast.ClusterForecast;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.Resource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster is full, or will be within the horizon, however its load is balanced. It is for one
 * minute.
 */
public final class CapacityRule {
  private static final AlertKey KEY =
      new AlertKey(AlertKind.CLUSTER_CAPACITY, Symptom.Filling.SUBJECT);

  /**
   * A disk counts as full at this share, since checkpoints, index builds and logs need the rest.
   */
  public static final double USABLE_DISK = 0.9;

  /** A shard that is no fuller than this multiple of the cluster has nothing to gain from moves. */
  private static final double AS_FULL = 1.25;

  private static final int MINUTES_COMPARED = 60;

  private record Beside(Resource resource, double capacity) {}

  private final RuleSettings settings;
  private final Map<Resource, LoadHistory> histories;
  private final Map<AlertKey, PriorAlert> priors;
  private final Map<Beside, ClusterForecast.Course> courses = new HashMap<>();
  private final List<Headroom> headroom = new ArrayList<>();
  private final int shards;

  /**
   * @param histories each is the sum over the shards. That of disk space has the disks' size beside
   *     it
   * @param before that of the minute before, which only saves work
   */
  public CapacityRule(
      RuleSettings settings,
      ClusterShape shape,
      Map<Resource, LoadHistory> histories,
      Map<AlertKey, PriorAlert> priors,
      @Nullable CapacityRule before) {
    this.settings = settings;
    this.histories = histories;
    this.priors = priors;
    List<String> ids = shape.shardsIn(null);
    shards = ids.size();
    histories.forEach(
        (resource, history) -> {
          ClusterForecast forecast = forecastOf(resource, history, ids);
          if (forecast != null) {
            var beside = new Beside(resource, forecast.capacity());
            ClusterForecast.Course own =
                forecast.course(before == null ? null : before.courses.get(beside));
            courses.put(beside, own);
            headroom.add(forecast.headroom(settings.forecast(), own, prior().strictness()));
          }
        });
    headroom.sort(Headroom.TIGHTEST_FIRST);
  }

  /** Beside each limit that is known, the tightest first. */
  public List<Headroom> headroom() {
    return List.copyOf(headroom);
  }

  /**
   * The shards' forecasts and the cluster's. Those of growth that all shards share become part of
   * the cluster's.
   *
   * @param rules that have made them
   */
  public List<Observation> observe(
      List<Observation> forecasts, Map<Metric, ForecastRule> rules, long now) {
    List<Observation> observed = new ArrayList<>();
    List<Finding> shared = new ArrayList<>();
    for (Observation seen : forecasts) {
      if (seen instanceof Observation.Holds holds && isShared(holds.finding(), rules)) {
        shared.add(holds.finding());
        observed.add(
            new Observation.Lapses(
                seen.key(), Verdict.Not.CLEAR, Measure.of(holds.finding().symptom()), Map.of()));
      } else {
        observed.add(seen);
      }
    }
    observed.add(
        headroom.stream()
            .flatMap(one -> Stream.ofNullable(findingOf(one, shared)))
            .max(Comparator.comparing(Finding::severity))
            .map(
                finding ->
                    Observation.of(new Observation.Holds(finding, false, Map.of()), settings, now))
            .orElseGet(this::lapse));
    return observed;
  }

  private @Nullable ClusterForecast forecastOf(
      Resource resource, LoadHistory history, List<String> ids) {
    Metric metric = resource.metric();
    if (metric == null) {
      double usable = USABLE_DISK * history.recentPeerRate(1);
      return usable > 0 && !ids.isEmpty()
          ? new ClusterForecast(resource, history, usable, usable / ids.size())
          : null;
    }
    var capacities = new Capacities(settings.shards().in(metric).capacities());
    Double all = capacities.ofAll(ids);
    return all == null
        ? null
        : new ClusterForecast(
            resource,
            history,
            all,
            requireNonNullElse(capacities.of(Capacities.EVERY_SHARD), all / ids.size()));
  }

  /** A forecast that is firing stays as it is, since it could not end truthfully. */
  private boolean isShared(Finding finding, Map<Metric, ForecastRule> rules) {
    if (!(finding.symptom() instanceof Symptom.Heating rise && rise.toCapacity())
        || shards < 2
        || priors.getOrDefault(finding.key(), PriorAlert.NONE).firing() != null) {
      return false;
    }
    Resource resource = Resource.of(rise.metric());
    LoadHistory own = requireNonNull(rules.get(rise.metric())).historyOf(rise.shard());
    LoadHistory sum = histories.getOrDefault(resource, LoadHistory.EMPTY);
    double fullness = own.recentRate(MINUTES_COMPARED) / rise.reading().limit();
    return headroom.stream()
            .anyMatch(
                all ->
                    all.resource() == resource
                        && all.full() != null
                        && fullness <= AS_FULL * sum.recentRate(MINUTES_COMPARED) / all.capacity())
        && gainedByItsShare(own, sum, rise.trendSeconds()) < rise.rise() / 4;
  }

  /**
   * How much of a shard's load it has only because its share of the cluster's has grown in that
   * time.
   */
  private static double gainedByItsShare(LoadHistory own, LoadHistory sum, long seconds) {
    long now = own.minutes().end();
    long stretch = Math.max(LoadHistory.SAMPLE_SECONDS, seconds / 2);
    long then = now - seconds;
    return own.meanRate(now - stretch, now)
        - sum.meanRate(now - stretch, now)
            * own.meanRate(then, then + stretch)
            / sum.meanRate(then, then + stretch);
  }

  private @Nullable Finding findingOf(Headroom all, List<Finding> shared) {
    Expectation full = all.full();
    // A lone shard's own alerts say all that there is to say of its load.
    if (full == null
        || (shards < 2 && all.resource() != Resource.DISK)
        || Double.isNaN(recentRateOf(all.resource(), 1))) {
      return null;
    }
    List<Finding> own =
        shared.stream().filter(one -> Resource.of(one.metric()) == all.resource()).toList();
    Symptom.FirstShard first =
        own.stream()
            .map(
                one ->
                    new Symptom.FirstShard(
                        one.subject(), requireNonNull(one.symptom().expectation())))
            .filter(one -> one.expectation().at() < full.at())
            .min(Comparator.comparingLong(one -> one.expectation().at()))
            .orElse(null);
    // The forecast looks further ahead than an alert should.
    double reach =
        Math.min(
            (double) settings.forecast().horizonSeconds(),
            all.basis() == Headroom.Basis.GROWTH
                ? Double.POSITIVE_INFINITY
                : settings.forecast().lookAhead() * all.trendSeconds());
    boolean inSight = full.at() - full.madeAt() <= reach / prior().strictness().scale();
    if (!inSight && own.isEmpty()) {
      return null;
    }
    boolean sure =
        (inSight && all.basis() != Headroom.Basis.UNSURE_RISE)
            || own.stream().anyMatch(one -> one.severity() != Severity.INFO);
    Finding firing = prior().firing();
    return new Finding(
        sure || (firing != null && firing.severity() != Severity.INFO)
            ? Severity.WARNING
            : Severity.INFO,
        new Symptom.Filling(all, first),
        null);
  }

  private Observation lapse() {
    Finding firing = prior().firing();
    if (firing == null || !(firing.symptom() instanceof Symptom.Filling told)) {
      return new Observation.Lapses(KEY, Verdict.Not.CLEAR, null, Map.of());
    }
    Resource resource = told.headroom().resource();
    if (shards == 0 || Double.isNaN(recentRateOf(resource, 1))) {
      return Observation.unknown(KEY);
    }
    Measure now =
        headroom.stream()
            .filter(one -> one.resource() == resource)
            .findFirst()
            .<Measure>map(one -> new Measure.Whole(new Symptom.Filling(one, null)))
            .orElseGet(Measure.Over::new);
    return new Observation.Lapses(KEY, Verdict.Not.CLEAR, now, Map.of());
  }

  private double recentRateOf(Resource resource, int minutes) {
    return histories.getOrDefault(resource, LoadHistory.EMPTY).recentRate(minutes);
  }

  private PriorAlert prior() {
    return priors.getOrDefault(KEY, PriorAlert.NONE);
  }
}
