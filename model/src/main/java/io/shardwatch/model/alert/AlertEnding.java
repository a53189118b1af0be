package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.plan.PlanTraces;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells an alert that was cured from one whose load went away, by asking what the present load
 * would do if nothing had changed.
 */
record AlertEnding(Firing firing, PlanSet plans, ClusterFacts facts, RuleSettings settings) {
  /**
   * With less of a shard's load gone elsewhere, the balancer's everyday moves would count as cures.
   */
  private static final double MIN_DISPLACED = 0.1;

  /**
   * Of the writes to a heavy value or an edge. Halving them between two shards is well above it.
   */
  private static final double MIN_SPREAD = 0.25;

  /** A disk's size is kept only roughly. */
  private static final double MORE_ROOM = 1.001;

  /**
   * @param over whether it ends now whatever the reason, and is not resting
   * @param justCooled whether its condition ended in the last minutes
   */
  Outcome.Reason reason(boolean over, boolean justCooled) {
    Finding finding = firing.finding();
    Advice advice = plans.adviceOn(finding);
    if (isGone(finding)) {
      return Outcome.Reason.GONE;
    }
    if (settings.mutes(finding, facts.now())
        || (over && requireNonNull(finding.lapse()).why() == Verdict.Not.MUTED)) {
      return Outcome.Reason.MUTED;
    }
    if (finding.symptom() instanceof Symptom.Stalled stalled) {
      return ofAStall(stalled, advice);
    }
    if (finding.kind().isOfTheCluster()) {
      return ofTheCluster(finding);
    }
    if (finding.symptom() instanceof Symptom.OfKey symptom) {
      return ofAKey(symptom);
    }
    if ((over || justCooled || (advice != null && advice.isStarted())) && wouldStillHold()) {
      return Outcome.Reason.FIXED;
    }
    return ofAnUncuredShard(over, advice);
  }

  Outcome outcome(Outcome.Reason reason) {
    Finding finding = firing.finding();
    Plan plan = Optional.ofNullable(plans.adviceOn(finding)).map(Advice::plan).orElse(null);
    String shard = measuredShard();
    Map<String, Double> measured = new TreeMap<>();
    Rates rates = facts.rates().in(finding.metric());
    facts.shape().shards().stream()
        .map(Shard::id)
        .filter(id -> finding.metric() == Metric.WRITES || rates.total().containsKey(id))
        .forEach(id -> measured.put(id, rates.on(id)));
    if (shard == null) {
      return new Outcome(reason, null, null, null, null, measured);
    }

    boolean promised =
        plan != null && (!plan.steps().isEmpty() || plan.cure() == Remedy.WAIT_FOR_BALANCER);
    return new Outcome(
        reason,
        shard,
        rateBeforeOn(shard),
        plan != null && promised ? plan.prediction().alone().get(shard) : null,
        measured.get(shard),
        measured);
  }

  private @Nullable Double rateBeforeOn(String shard) {
    if (firing.told().finding().symptom() instanceof Symptom.OfShard told) {
      return told.reading().rate();
    }
    Advice advice = plans.adviceOn(firing.finding());
    return advice == null ? null : advice.plan().prediction().before().get(shard);
  }

  private boolean isGone(Finding finding) {
    return facts.isDropped(finding.namespace())
        || (finding.kind().isOfShard() && facts.shape().shard(finding.subject()).isEmpty());
  }

  private @Nullable String measuredShard() {
    String shard = firing.finding().symptom().shard();
    Advice advice = plans.adviceOn(firing.finding());
    return shard != null || advice == null ? shard : advice.plan().mostRelieved().orElse(null);
  }

  /**
   * Under a key that hides the old one, load that fell cannot be told from load that was spread.
   */
  private Outcome.Reason ofAnUncuredShard(boolean over, @Nullable Advice advice) {
    Finding finding = firing.finding();
    if (finding.kind() != AlertKind.HOT_SHARD) {
      return Outcome.Reason.LOAD_FELL;
    }
    if (over && havePeersRisen()) {
      return Outcome.Reason.PEERS_ROSE;
    }
    if (over) {
      return displacementFrom(finding.subject()).hidesTheOldKey(finding.namespace())
          ? Outcome.Reason.KEY_CHANGED
          : Outcome.Reason.LOAD_FELL;
    }
    return advice == null ? Outcome.Reason.LOAD_FELL : betweenSpells(advice.plan());
  }

  /** Whether they have raised the shard's line by a larger factor than its own load has fallen. */
  private boolean havePeersRisen() {
    if (!(firing.baseline().symptom() instanceof Symptom.OfShard height)
        || !(firing.finding().measure() instanceof Measure.Load load)) {
      return false;
    }
    Symptom.Reading then = height.reading();
    Symptom.Reading now = load.reading();
    // By its height the peers may have risen already, since an alert goes on below its line.
    double whenHot = Math.min(1, then.rate() / then.limit());
    double usualWhenHot = whenHot * requireNonNullElse(then.usualRate(), 0.0);
    return requireNonNullElse(now.usualRate(), 0.0) > usualWhenHot
        && now.limit() * now.rate() > whenHot * then.limit() * then.rate();
  }

  private static Outcome.Reason ofTheCluster(Finding finding) {
    if (!(finding.measure() instanceof Measure.Whole now)) {
      return Outcome.Reason.GONE;
    }
    return roomOf(now.symptom()) > MORE_ROOM * roomOf(finding.symptom())
        ? Outcome.Reason.ROOM_ADDED
        : Outcome.Reason.LOAD_FELL;
  }

  private static double roomOf(Symptom symptom) {
    return symptom instanceof Symptom.Filling filling
        ? filling.headroom().capacity()
        : (double) ((Symptom.BusyRouter) symptom).router().connectionLimit();
  }

  private static Outcome.Reason ofAStall(Symptom.Stalled stalled, @Nullable Advice advice) {
    return advice != null && advice.plan().id().equals(stalled.plan()) && advice.isStarted()
        ? Outcome.Reason.RESUMED
        : Outcome.Reason.ABANDONED;
  }

  private Outcome.Reason ofAKey(Symptom.OfKey symptom) {
    boolean sameKey = symptom.key().equals(facts.keyOf(symptom.namespace()));
    if (symptom instanceof Symptom.FlaggedChunks
        && facts.routingOf(symptom.namespace()).storage().jumboChunks() == 0) {
      return Outcome.Reason.FIXED;
    }
    String shard = measuredShard();
    double offending = Measure.of(symptom) instanceof Measure.Share share ? share.rate() : 0;
    if (shard != null && (!sameKey || offending > 0)) {
      double displaced =
          displacementFrom(shard)
              .of(
                  Metric.WRITES,
                  symptom.namespace(),
                  firing.baseline().elsewhere(),
                  rateBeforeOn(shard));
      double unchanged = facts.ratesOf(Metric.WRITES, symptom.namespace()).on(shard) + displaced;
      if (displaced > Math.max(MIN_SPREAD * offending, MIN_DISPLACED * unchanged)) {
        return Outcome.Reason.FIXED;
      }
    }
    return sameKey ? Outcome.Reason.LOAD_FELL : Outcome.Reason.KEY_CHANGED;
  }

  /** Whether the shard would still be hot, or as near to it as it was, had nothing been changed. */
  private boolean wouldStillHold() {
    Finding finding = firing.finding();
    if (!(firing.baseline().symptom() instanceof Symptom.OfShard height)
        || !(finding.measure() instanceof Measure.Load now)) {
      return false;
    }

    Displacement displacement = displacementFrom(finding.subject());
    double displaced =
        Math.max(
                0,
                displacement.of(
                    height.metric(),
                    finding.namespace(),
                    firing.baseline().elsewhere(),
                    height.reading().rate()))
            + (height.metric() == Metric.WRITES
                ? displacement.ofWritesBeside(finding.namespace())
                : 0);
    double unchanged = now.reading().rate() + displaced;
    double line =
        Math.min(
            Math.min(height.reading().rate(), height.reading().limit()),
            hotLineWithout(displaced, now.reading()));
    return displaced > MIN_DISPLACED * unchanged
        && unchanged >= settings.debounce().clearRatio() * line;
  }

  /** What a cure has given to the shard's peers has also raised its line. */
  private double hotLineWithout(double displaced, Symptom.Reading now) {
    List<String> peers =
        facts.shape().shard(now.shard()).stream()
            .flatMap(shard -> facts.shape().peersOf(shard).stream())
            .map(Shard::id)
            .toList();
    double usual = requireNonNullElse(now.usualRate(), 0.0) - displaced / Math.max(1, peers.size());
    return now.usualRate() == null
        ? now.limit()
        : settings
            .shards()
            .in(now.metric())
            .hotLine(new ShardLoad(now.shard(), now.rate(), peers, usual));
  }

  /**
   * Between spells the load proves nothing. The balancer moves ranges all the time, so only those
   * count that were found to be hot.
   */
  private Outcome.Reason betweenSpells(Plan plan) {
    String shard = firing.finding().subject();
    CollectionRouting routing = facts.routingOf(plan.namespace());
    PlanState.Event shown = new PlanTraces(plan, routing, List.of()).shown();
    List<Step.MoveRange> away =
        plan.stepsOf(Step.MoveRange.class).stream()
            .filter(move -> move.fromShard().equals(shard) && move.changesShard())
            .toList();
    boolean left =
        Objects.equals(routing.key(), plan.key())
            && !away.isEmpty()
            && away.stream()
                .flatMap(move -> routing.placement().within(move.range()).stream())
                .noneMatch(part -> part.shard().equals(shard));
    List<String> others = plan.effect().plansNeededBy(shard);
    boolean byOthers =
        plan.cure() == NoRemedy.OTHER_PLANS
            && !others.isEmpty()
            && others.stream().allMatch(plans::isDone);
    if (left
        || byOthers
        || (shown == PlanState.Event.ALL_STEPS_SHOWN && plan.prediction().relieves(shard))) {
      return Outcome.Reason.FIXED;
    }
    boolean anotherKey =
        plan.start().uuid() != null
            && shown == PlanState.Event.NO_STEP_SHOWN
            && !Objects.equals(routing.key(), plan.start().key());
    return anotherKey ? Outcome.Reason.KEY_CHANGED : Outcome.Reason.LOAD_FELL;
  }

  /**
   * From before the baseline's window. Changes of more than a day ago explain nothing that ends
   * now.
   */
  private Displacement displacementFrom(String shard) {
    long time = Math.max(firing.baseline().at(), facts.now() - SpellHistory.RETURN_SECONDS);
    return new Displacement(
        facts, shard, ClusterTime.of(time - settings.shards().windowSeconds(), 0));
  }
}
