package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.alert.AlertState.Signal;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.rules.recurrence.Spell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Moves every alert on by one slice's observations, and says which fire, change or resolve. */
public final class Lifecycle {
  private static final long TIDY_SECONDS = 60;
  private static final Debounce AT_ONCE = new Debounce(0, 0, 1, 0);

  /** A rise of days may rest for a night, and is the same rise when it goes on. */
  private static final long MAX_PAUSE_SECONDS = Duration.ofDays(1).toSeconds();

  private static final int PAUSES_IN_A_TREND = 4;

  /** Looking reads a collection's whole placement, so it is not done in every slice. */
  private static final long LOOK_FOR_A_FIX_SECONDS = 30;

  private final Map<String, TrackedAlert> tracked;
  private final Map<String, SpellHistory> spells;
  private final List<Alert> changes = new ArrayList<>();
  private final PlanSet plans;
  private final ClusterFacts facts;
  private final RuleSettings settings;

  private Lifecycle(AlertSet before, PlanSet plans, ClusterFacts facts, RuleSettings settings) {
    tracked = new TreeMap<>(before.tracked());
    spells = new TreeMap<>(before.spells());
    this.plans = plans;
    this.facts = facts;
    this.settings = settings;
  }

  /**
   * @param observed a shard's heat comes before its forecast
   * @param plans with their progress, from which outcomes are told
   */
  public static AlertChanges step(
      AlertSet before,
      List<Observation> observed,
      PlanSet plans,
      ClusterFacts facts,
      RuleSettings settings) {
    var slice = new Lifecycle(before, plans, facts, settings);
    observed.forEach(slice::apply);
    slice.tracked.replaceAll((key, alert) -> slice.withoutAPastExpectation(alert));
    if (facts.now() % TIDY_SECONDS == 0) {
      slice.forgetOutdatedSpells();
    }
    return new AlertChanges(new AlertSet(slice.tracked, slice.spells), slice.changes);
  }

  /** After a gap, no condition has held or been clear without a break. */
  public static AlertSet afterAGap(AlertSet before) {
    Map<String, TrackedAlert> tracked = new TreeMap<>(before.tracked());
    tracked.replaceAll(
        (key, alert) -> unconfirmed(alert.after(Observation.unknown(alert.key()), 0)));
    tracked.values().removeIf(alert -> alert.state() == AlertState.QUIET);
    return new AlertSet(tracked, before.spells());
  }

  private void apply(Observation seen) {
    Signal signal = TrackedAlert.signalOf(seen);
    String key = seen.key().toString();
    TrackedAlert before = requireNonNullElse(tracked.remove(key), TrackedAlert.quiet(seen.key()));
    TrackedAlert alert = before.after(seen, facts.now());
    while (signal != Signal.UNKNOWN && alert.seconds() >= timeoutOf(alert, seen)) {
      alert = timedOut(alert);
    }
    Firing firing = alert.firing();
    if (seen instanceof Observation.Holds holds && alert.state() == AlertState.FIRING) {
      alert = alert.with(confirmed(holds.finding(), before, alert.spell()));
    } else if (seen instanceof Observation.Holds holds && firing != null) {
      // A burst that could not fire an alert changes neither its severity, its cause nor its plan.
      alert =
          alert.with(
              firing
                  .noting(new Firing.Dated(facts.now(), holds.finding()), firing.baseline())
                  .lapsed(Verdict.Not.CLEAR, Measure.of(holds.finding().symptom()), facts.now()));
    } else if (signal == Signal.UNKNOWN) {
      alert = unconfirmed(alert);
    } else if (seen instanceof Observation.Lapses lapse && firing != null) {
      alert = alert.with(firing.lapsed(lapse.why(), lapse.measure(), facts.now()));
      if (resolves(alert, before.state())) {
        return;
      }
    }
    if (alert.state() != AlertState.QUIET) {
      tracked.put(key, alert);
    }
  }

  /** How long an alert stays in its state. */
  private long timeoutOf(TrackedAlert alert, Observation seen) {
    Debounce debounce =
        alert.key().kind() == AlertKind.PLAN_STALLED ? AT_ONCE : settings.debounce();
    return switch (alert.state()) {
      case QUIET, FIRING, UNCONFIRMED -> Long.MAX_VALUE;
      case PENDING -> debounce.holdSeconds();
      case CLEARING -> debounce.clearSeconds();
      case RESTING -> restOf(requireNonNull(alert.firing()).finding());
      // Heat in another metric has had to last before it was observed.
      case RETURNING ->
          seen instanceof Observation.Holds holds
                  && holds.finding().kind() == AlertKind.HOT_SHARD
                  && holds.finding().metric() == requireNonNull(alert.firing()).finding().metric()
              ? debounce.holdSeconds()
              : 0;
    };
  }

  private long restOf(Finding finding) {
    if (finding.symptom() instanceof Symptom.Heating heating) {
      return Math.min(MAX_PAUSE_SECONDS, heating.trendSeconds() / PAUSES_IN_A_TREND);
    }
    if (finding.symptom() instanceof Symptom.Filling filling) {
      return Math.min(MAX_PAUSE_SECONDS, filling.headroom().trendSeconds() / PAUSES_IN_A_TREND);
    }
    return finding.kind() == AlertKind.HOT_SHARD
            && spellsOf(finding.subject()).keepsComingBack(null)
        ? settings.debounce().lingerSeconds()
        : 0;
  }

  private TrackedAlert timedOut(TrackedAlert alert) {
    Spell spell = alert.spell();
    if (alert.state() != AlertState.CLEARING || spell == null) {
      return alert.timedOut();
    }
    SpellHistory history = spellsOf(alert.key().subject()).plus(spell, facts);
    spells.put(alert.key().subject(), history);
    return alert.with(requireNonNull(alert.firing()).withPattern(history.pattern())).timedOut();
  }

  private Firing confirmed(Finding found, TrackedAlert before, @Nullable Spell spell) {
    Firing firing = before.firing();
    Spell was = before.state().isGoingOn() ? before.spell() : null;
    Recurrence pattern = firing == null ? null : firing.finding().pattern();
    if (spell != null && (was == null || !was.isOf(spell.namespace(), spell.metric()))) {
      pattern = spellsOf(found.subject()).patternWith(spell);
    }
    var seen = new Firing.Dated(facts.now(), found);
    var shown =
        new Firing.Dated(
            facts.now(),
            new Finding(
                severityOf(found, firing, spell),
                found.symptom(),
                found.cause(),
                found.origin(),
                null,
                pattern));
    Firing.Baseline baseline = baselineOf(found, before.state().isGoingOn() ? firing : null);
    if (firing == null) {
      return published(Firing.first(shown, baseline).noting(seen, baseline));
    }
    Firing noted = firing.noting(seen, baseline);
    Firing.Dated sent = firing.published();
    if (!shown.finding().isNewsAfter(sent.finding())) {
      return noted.showing(shown);
    }
    // Causes and severities become labels, so they change no faster than an alert could fire.
    boolean worse = shown.finding().severity().compareTo(sent.finding().severity()) > 0;
    boolean newSpell = !before.state().isGoingOn();
    return worse || newSpell || facts.now() - sent.at() >= settings.debounce().holdSeconds()
        ? published(noted.publishing(shown))
        : noted.showing(underOldLabels(shown, firing.latest()));
  }

  /**
   * A critical shard and a sure forecast stay so. A forecast of heat that comes to a pattern is no
   * warning, but a capacity in sight is always news, and so is a source that outgrows its own past.
   */
  private Severity severityOf(Finding found, @Nullable Firing firing, @Nullable Spell spell) {
    Severity told = firing == null ? Severity.INFO : firing.finding().severity();
    SpellHistory history = spellsOf(found.subject());
    long lately = facts.now() - SpellHistory.RETURN_SECONDS;
    if (found.symptom() instanceof Symptom.Heating heating) {
      boolean known =
          history.pattern() != null
              && history.reaches(lately)
              && !heating.toCapacity()
              && heating.source() == null;
      return told != Severity.INFO || known ? told : found.severity();
    }
    boolean staysCritical =
        firing != null
            && told == Severity.CRITICAL
            && found.symptom() instanceof Symptom.HotShard hot
            && (new HotShardRule(settings.shards())
                    .isCritical(hot.reading(), Strictness.toGoOn(settings.debounce().clearRatio()))
                || (history.keepsComingBack(spell) && firing.criticalAt() > lately));
    return staysCritical ? told : found.severity();
  }

  /**
   * A spell keeps its start, since writes that catch up after a move can put its height after the
   * cure.
   */
  private Firing.Baseline baselineOf(Finding found, @Nullable Firing goingOn) {
    Rates rates = facts.ratesOf(found.metric(), found.namespace());
    double elsewhere = rates.sum() - rates.on(requireNonNullElse(found.symptom().shard(), ""));
    if (goingOn != null
        && found.symptom() instanceof Symptom.OfShard is
        && goingOn.baseline().symptom() instanceof Symptom.OfShard was
        && is.metric() == was.metric()) {
      Firing.Baseline before = goingOn.baseline();
      boolean higher = is.reading().rate() >= was.reading().rate();
      CatalogEntry.Layout layout = facts.layoutOf(found.namespace());
      boolean newKey = layout != null && layout.since().seconds() > before.at();
      boolean renewed =
          (higher && !newKey) || !found.namespace().equals(goingOn.finding().namespace());
      return new Firing.Baseline(
          before.at(), higher ? is : was, renewed ? elsewhere : before.elsewhere());
    }
    return new Firing.Baseline(facts.now(), found.symptom(), elsewhere);
  }

  /** The latest numbers, for as long as other news must wait. */
  private static Firing.Dated underOldLabels(Firing.Dated latest, Firing.Dated before) {
    Finding old = before.finding();
    Symptom symptom = latest.finding().symptom();
    return Objects.equals(symptom.shard(), old.symptom().shard())
            && symptom.metric() == old.metric()
        ? new Firing.Dated(
            latest.at(),
            new Finding(
                old.severity(),
                symptom,
                old.cause(),
                old.origin(),
                null,
                latest.finding().pattern()))
        : new Firing.Dated(before.at(), old.with(null));
  }

  private Firing published(Firing firing) {
    changes.add(firing.toAlert());
    return firing;
  }

  /** An alert at rest ends early, once there is more to say than that its load fell. */
  private boolean resolves(TrackedAlert alert, AlertState was) {
    boolean over = alert.state() == AlertState.QUIET;
    boolean justCooled = was.isGoingOn();
    if (!over
        && (alert.state() != AlertState.RESTING
            || !(justCooled || facts.now() % LOOK_FOR_A_FIX_SECONDS == 0))) {
      return false;
    }
    Firing firing = requireNonNull(alert.firing());
    var ending = new AlertEnding(firing, plans, facts, settings);
    Outcome.Reason reason =
        hasArrived(firing) ? Outcome.Reason.ARRIVED : ending.reason(over, justCooled);
    if (!over && reason == Outcome.Reason.LOAD_FELL) {
      return false;
    }
    if (alert.key().kind() == AlertKind.HOT_SHARD
        && (reason == Outcome.Reason.FIXED || reason == Outcome.Reason.GONE)) {
      spells.remove(alert.key().subject());
    }
    if (reason == Outcome.Reason.ARRIVED
        && firing.finding().symptom() instanceof Symptom.Heating rise
        && rise.trendSeconds() >= settings.debounce().lingerSeconds()) {
      spells.put(rise.shard(), spellsOf(rise.shard()).creptUpAt(facts.now()));
    }
    changes.add(
        firing.resolved(facts.now(), plans.adviceOn(firing.finding()), ending.outcome(reason)));
    return true;
  }

  /**
   * Not by an alert that was there before the forecast, and is only waiting to see the heat return.
   */
  private boolean hasArrived(Firing forecast) {
    String shard = forecast.finding().subject();
    TrackedAlert heat = tracked.get(AlertKey.hotShard(shard).toString());
    return forecast.finding().kind() == AlertKind.HOT_SHARD_FORECAST
        && heat != null
        && heat.firing() != null
        && (heat.state().isGoingOn() || spellsOf(shard).reaches(forecast.since()));
  }

  /** A time that was expected and has come is no longer ahead, until the rule has looked again. */
  private TrackedAlert withoutAPastExpectation(TrackedAlert alert) {
    Finding finding = alert.firing() == null ? null : alert.firing().finding();
    Expectation expected =
        finding == null || finding.lapse() != null ? null : finding.symptom().expectation();
    return expected != null && !expected.isReached() && expected.at() <= facts.now()
        ? unconfirmed(alert)
        : alert;
  }

  private static TrackedAlert unconfirmed(TrackedAlert alert) {
    return alert.firing() == null ? alert : alert.with(alert.firing().unconfirmed());
  }

  private void forgetOutdatedSpells() {
    Predicate<String> isQuiet = shard -> !tracked.containsKey(AlertKey.hotShard(shard).toString());
    spells.replaceAll(
        (shard, history) -> isQuiet.test(shard) ? history.withoutOutdated(facts) : history);
    spells
        .entrySet()
        .removeIf(
            shard ->
                isQuiet.test(shard.getKey())
                    && (shard.getValue().spells().isEmpty()
                        || (!facts.shape().shards().isEmpty()
                            && facts.shape().shard(shard.getKey()).isEmpty())));
  }

  private SpellHistory spellsOf(String shard) {
    return spells.getOrDefault(shard, SpellHistory.NONE);
  }
}
