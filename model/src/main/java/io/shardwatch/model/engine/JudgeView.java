package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.window.Totals;
import io.shardwatch.model.facts.window.Windows;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Episode;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Plans;
import io.shardwatch.model.plan.Projection;
import io.shardwatch.model.plan.Projector;
import io.shardwatch.model.plan.WhatIf;
import io.shardwatch.model.rules.CapacityRule;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Mute;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.ShardObservations;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.FollowedSource;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a judge knows, as of the last slice that it judged. It changes nothing. */
public final class JudgeView {
  private static final long LEAD_SECONDS = 600;
  private static final int MAX_EPISODES = 50;

  private final RuleSettings settings;
  private final Catalog catalog;
  private final Scope scope;
  final JudgeStore store;
  final Windows windows;
  final Gaps gaps;
  final Histories histories;
  final Sources sources;
  final ClusterHistories cluster;
  final Mutes mutes;
  final Shelf<Status.Forecasting> forecasting;

  public JudgeView(RuleSettings settings, Catalog catalog, Scope scope, Shelves shelves) {
    this.settings = settings;
    this.catalog = catalog;
    this.scope = scope;
    store = new JudgeStore(shelves);
    windows =
        Windows.on(
            shelves,
            catalog,
            scope,
            settings.shards().windowSeconds(),
            settings.keys().windowSeconds(),
            settings.keys().stepSeconds(),
            settings.joinedFields());
    gaps = new Gaps(shelves);
    histories = new Histories(shelves);
    sources = new Sources(shelves);
    cluster = new ClusterHistories(shelves);
    mutes = new Mutes(shelves);
    forecasting = shelves.openMirrored("forecasting", Status.Forecasting.class);
  }

  public ClusterFacts facts() {
    JudgeStore.Clock clock = store.clock();
    return new ClusterFacts(catalog, scope, windows, clock.next(), clock.start());
  }

  public Status status() {
    ClusterFacts facts = facts();
    Totals totals = windows.totals();
    JudgeState state = store.state();
    List<Alert> firing = state.firing();
    return new Status(
        facts.now(),
        stateOf(facts),
        facts.shape().sharded(),
        totals.events(),
        gaps.status(),
        totals.writes(),
        totals.gone(),
        facts.load().written(),
        facts.load(),
        new ShardObservations(facts, settings, Map.of())
            .shards().stream().map(this::statusOf).toList(),
        windows.profiles().values(""),
        sources.tenantLoads(),
        headroom(facts.shape(), state.alerts()),
        firing,
        state.openIncidents(firing),
        activityBetween(facts.now() - Episode.RUNS_FOR_SECONDS, facts.now()));
  }

  /** As the last whole minute was judged. */
  List<Headroom> headroom(ClusterShape shape, AlertSet alerts) {
    return new CapacityRule(
            settings,
            shape,
            mutes.unlearn(cluster.byResource()),
            alerts.asPriors(settings.debounce()),
            null)
        .headroom();
  }

  /** It reads every collection's sizes, and so is costly. */
  public CapacityReport capacityReport() {
    return new CapacityStudy(this, status(), facts(), settings).report();
  }

  /** It reads the samples of the largest collections, and so is costly. */
  public Projection whatIf(WhatIf question) {
    JudgeState state = store.state();
    return new Projector(facts(), settings, state.plans(), state.alerts().findings())
        .answer(question);
  }

  /** The open ones, newest first, and then the past ones. */
  public List<Incident> incidents() {
    return withPast(openIncidents(), JudgeStore.MAX_PAST_INCIDENTS);
  }

  /** The last to end first. */
  public List<Incident> pastIncidents() {
    return store.pastIncidents(JudgeStore.MAX_PAST_INCIDENTS);
  }

  /** The open incidents, and then at most that many past ones, the last to end first. */
  public List<Incident> withPast(List<Incident> open, int mostPast) {
    // One may have ended since the open ones were read.
    Set<String> ids = open.stream().map(Incident::id).collect(Collectors.toSet());
    return Stream.concat(
            open.stream(),
            store.pastIncidents(mostPast).stream().filter(incident -> !ids.contains(incident.id())))
        .toList();
  }

  /** From some minutes before it opened, since that work may be its cause. */
  public List<Episode> activityAround(Incident incident) {
    return activityBetween(
        incident.since() - LEAD_SECONDS, requireNonNullElse(incident.endedAt(), store.time()));
  }

  private List<Episode> activityBetween(long from, long until) {
    List<Episode> episodes = Episode.in(catalog.activity().between(from, until));
    return episodes.subList(Math.max(0, episodes.size() - MAX_EPISODES), episodes.size());
  }

  /** With or without writes in the last minute, busiest first. */
  public List<FollowedSource> tenants() {
    return sources.tenants();
  }

  /** The last to end first, with those of the last weeks. */
  public List<Mute> mutes() {
    return mutes.all();
  }

  /** Null without a published plan. */
  public @Nullable Advice adviceFor(String namespace) {
    return store.state().plans().adviceToReview(namespace);
  }

  public Optional<Incident> incident(String id) {
    return openIncidents().stream()
        .filter(open -> open.id().equals(id))
        .findFirst()
        .or(() -> store.pastIncident(id));
  }

  /**
   * What a review of a collection starts from. It has the catalog's newest word, which may be newer
   * than the last write.
   *
   * @param traffic the collection's writes over a longer time than the judge keeps
   */
  public ReviewInput reviewInputOf(String namespace, Traffic traffic) {
    ClusterFacts facts = facts();
    JudgeState state = store.state();
    List<Finding> firing = state.alerts().findings();
    CollectionEvidence recent =
        CollectionEvidence.recent(
            namespace,
            CollectionRouting.of(namespace, catalog, catalog.completeAsOf(), facts.now()),
            facts,
            settings);
    return new ReviewInput(
        recent.over(traffic),
        recent,
        firing.stream().filter(finding -> finding.namespace().equals(namespace)).toList(),
        state.plans().adviceToReview(namespace),
        new Plans(facts, settings).contextOf(namespace, state.plans(), firing));
  }

  private List<Incident> openIncidents() {
    JudgeState state = store.state();
    return state.openIncidents(state.firing());
  }

  private Status.State stateOf(ClusterFacts facts) {
    ClusterLoad load = facts.load().written();
    if (load.seconds() < settings.shards().windowSeconds() || facts.shape().shards().isEmpty()) {
      return Status.State.WARMING_UP;
    }
    if (load.hasBlindSpot()) {
      return load.hasLateWrites() ? Status.State.WRITES_LATE : Status.State.WRITES_MISSING;
    }
    return facts.rates().in(Metric.WRITES).total().values().stream()
            .allMatch(rate -> rate < settings.shards().minRate())
        ? Status.State.TOO_FEW_WRITES
        : Status.State.WATCHING;
  }

  private Status.ShardRate statusOf(ShardHeat heat) {
    ShardLimits limits = settings.shards();
    Map<Metric, Symptom.Reading> readings = new EnumMap<>(Metric.class);
    heat.loads().forEach((metric, load) -> readings.put(metric, limits.in(metric).reading(load)));
    return new Status.ShardRate(
        heat.shard(),
        heat.writes().rate(),
        limits.hotLine(heat.writes()),
        histories.peakOf(heat.shard()),
        limits.capacityOf(heat.shard()),
        readings,
        requireNonNullElse(forecasting.get(heat.shard()), Status.Forecasting.NOT_YET),
        histories.of(heat.shard(), Metric.WRITES).seconds(),
        store.patternOf(heat.shard()));
  }
}
