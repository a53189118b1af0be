package io.shardwatch.model.alert;

import io.shardwatch.model.Slices;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.plan.Backdrop;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.recurrence.Spell;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes the verdicts of a slice, and gives the alerts to publish, each with its incident, and its
 * plan or outcome.
 */
public final class Incidents {
  /**
   * @param why null unless the alert has been over for long enough to resolve
   * @param lingers whether it goes on all the same, unless its cause has been dealt with
   */
  private record Turn(Alert alert, Verdict.@Nullable Not why, boolean lingers) {}

  private static final long TIDY_SECONDS = 60;
  private static final long MAX_PAUSE_SECONDS = Duration.ofDays(1).toSeconds();
  private static final int PAUSES_IN_A_TREND = 4;

  /** Windows a slice apart share most of their writes, so noise does not take one this low. */
  private static final double FADING = 0.95;

  /** Looking reads a collection's whole placement, so it is not done in every slice. */
  private static final long LOOK_FOR_A_FIX_SECONDS = 30;

  private final RuleSettings settings;
  private final AlertBook alerts;
  private final PlanBook plans;
  private final SpellBook spells;
  private final Repeats repeats;
  private final IncidentBook book;
  private final List<Turn> turns = new ArrayList<>();

  /** The hot shards whose load has dropped in this slice. */
  private final Set<String> fading = new HashSet<>();

  private boolean adopted;

  public Incidents(Shelves shelves, RuleSettings settings) {
    this.settings = settings;
    alerts = new AlertBook(shelves, settings.debounce());
    plans = new PlanBook(shelves, settings);
    spells = new SpellBook(shelves, settings.debounce());
    repeats = new Repeats(shelves, spells, settings);
    book = new IncidentBook(shelves);
  }

  /**
   * A shard is held to its spells, which may begin before its alert fires and end long before it.
   */
  public Strictness strictnessFor(AlertKind kind, String subject) {
    if (kind == AlertKind.HOT_SHARD && spells.isInASpell(subject)) {
      return Strictness.toGoOn(settings.debounce().clearRatio());
    }
    return kind == AlertKind.HOT_SHARD && spells.isBetweenSpells(subject)
        ? Strictness.TO_FIRE
        : alerts.strictnessFor(kind, subject);
  }

  /** The one that {@link #strictnessFor} is about. */
  public Metric metricOf(AlertKind kind, String shard) {
    Finding firing = alerts.findingOf(kind, shard);
    if (firing != null) {
      return firing.metric();
    }
    return kind == AlertKind.HOT_SHARD ? spells.metricOf(shard) : Metric.WRITES;
  }

  /** Null unless the alert is firing. */
  public @Nullable Finding findingOf(AlertKind kind, String subject) {
    return alerts.findingOf(kind, subject);
  }

  /** A plan's first step can hide the cause that it answers, before that step has been noticed. */
  public Finding steadied(Finding found, Function<String, Subject.Home> homeOf) {
    Finding before = alerts.findingOf(found.kind(), found.subject());
    return before != null
            && before.metric() == found.metric()
            && before.causeKind() != found.causeKind()
            && plans.showsAStepFor(before, homeOf)
        ? new Finding(found.severity(), found.symptom(), before.cause())
        : found;
  }

  public void holds(Finding found, long now) {
    adoptOnce();
    Finding before = alerts.findingOf(found.kind(), found.subject());
    Finding alike = before != null && before.metric() == found.metric() ? before : null;
    boolean fades = alike != null && fades(alike, found);
    if (fades) {
      fading.add(found.subject());
    }
    // As heat fades, or a plan is carried out, the windows mix writes from before and after.
    Finding finding =
        alike != null && (fades || plans.isStartedFor(alike))
            ? new Finding(found.severity(), found.symptom(), alike.cause())
            : found;
    if (settings.mutes(finding.kind(), finding.namespace(), now)) {
      lapses(
          finding.kind(),
          finding.subject(),
          Verdict.Not.MUTED,
          was -> Measure.of(found.symptom()),
          now);
    } else if (finding.symptom() instanceof Symptom.HotShard hot) {
      heats(finding, hot.reading(), before, now);
    } else if (finding.symptom() instanceof Symptom.Heating heating) {
      rises(finding, heating, before, now);
    } else {
      alerts.holds(finding, now).ifPresent(alert -> turns.add(new Turn(alert, null, false)));
    }
  }

  private void rises(Finding found, Symptom.Heating heating, @Nullable Finding before, long now) {
    var finding =
        new Finding(
            repeats.severityOfForecast(found, heating, before, now), heating, found.cause());
    publish(alerts.holds(finding, now), before, now);
  }

  private void publish(Optional<Alert> news, @Nullable Finding before, long now) {
    if (news.isPresent()) {
      repeats.published(news.get().finding(), before, now);
      turns.add(new Turn(news.get(), null, false));
    }
  }

  private static boolean fades(Finding before, Finding now) {
    return before.lapse() == null
        && before.symptom() instanceof Symptom.HotShard was
        && now.symptom() instanceof Symptom.HotShard is
        && is.reading().rate() < FADING * was.reading().rate();
  }

  private void heats(Finding found, Symptom.Reading reading, @Nullable Finding before, long now) {
    String shard = reading.shard();
    spells.hot(reading, found.namespace(), before, now);
    repeats.hot(found, now);
    if (before != null && spells.isBetweenSpells(shard)) {
      // A burst that could not fire an alert changes neither its severity, its cause nor its plan.
      alerts.stirs(AlertKind.HOT_SHARD, shard, new Measure.Load(reading), now);
      return;
    }
    var finding =
        new Finding(
            repeats.severityOf(found, before, now),
            found.symptom(),
            found.cause(),
            null,
            spells.patternOf(shard));
    publish(alerts.holds(finding, repeats.holdSeconds(found, now), now), before, now);
  }

  /**
   * @param measure gives the present numbers for the symptom of a firing alert, or null
   */
  public void lapses(
      AlertKind kind,
      String subject,
      Verdict.Not why,
      Function<Symptom, @Nullable Measure> measure,
      long now) {
    adoptOnce();
    boolean known = why != Verdict.Not.UNKNOWN;
    boolean ofHeat = kind == AlertKind.HOT_SHARD;
    if (ofHeat && known) {
      spells.cool(subject, now);
      repeats.cool(subject);
      alerts.notePattern(subject, spells.patternOf(subject));
    } else if (ofHeat) {
      spells.unknown(subject);
    }
    Finding firing = alerts.findingOf(kind, subject);
    Measure present = firing != null && known ? measure.apply(firing.symptom()) : null;
    Optional<Alert> over = alerts.lapses(kind, subject, why, present, now);
    over.ifPresent(alert -> mayEnd(alert, why));
  }

  private void mayEnd(Alert over, Verdict.Not why) {
    if (mayHavePaused(over)) {
      turns.add(new Turn(over, why, true));
    } else if (over.kind() != AlertKind.HOT_SHARD || !repeats.lingers(over.subject())) {
      alerts.end(over);
      turns.add(new Turn(over, why, false));
    } else if (over.at() % LOOK_FOR_A_FIX_SECONDS == 0 || hasJustCooled(over)) {
      turns.add(new Turn(over, why, true));
    }
  }

  /** A rise of days may rest for a night, and is the same rise when it goes on. */
  private boolean mayHavePaused(Alert over) {
    return over.finding().symptom() instanceof Symptom.Heating heating
        && alerts.secondsClear(over.kind(), over.subject())
            < Math.min(MAX_PAUSE_SECONDS, heating.trendSeconds() / PAUSES_IN_A_TREND);
  }

  private boolean hasJustCooled(Alert over) {
    return wasHotSince(
        over.subject(), over.at() - settings.debounce().clearSeconds() - Slices.SECONDS);
  }

  /** Ends the slice: plans for all that is firing, and returns what has changed. */
  public List<Alert> close(Situation situation) {
    adoptOnce();
    // Outcomes come first, since a plan goes with its collection's last alert.
    List<Alert> changes = takeTurns(turn -> ended(turn, situation));
    alerts.expire(situation.now());
    if (situation.now() % TIDY_SECONDS == 0) {
      spells.forgetOutdated(situation, shard -> isFiring(AlertKind.HOT_SHARD, shard));
    }
    List<Alert> firing = alerts.firing();
    if (firing.isEmpty() && plans.isEmpty()) {
      fading.clear();
      return book.record(changes);
    }
    Set<String> advised =
        plans.update(firing.stream().map(Alert::finding).toList(), fading, situation);
    fading.clear();
    Set<String> told = changes.stream().map(alert -> alert.id("")).collect(Collectors.toSet());
    for (Alert alert : firing) {
      if (advised.contains(alert.finding().namespace()) && !told.contains(alert.id(""))) {
        changes.add(alerts.republish(alert, situation.now()));
      }
    }
    changes.replaceAll(alert -> alert.outcome() == null ? advised(alert) : alert);
    return book.record(changes);
  }

  /**
   * Ends a slice of which only the shards' rates are known, so that nothing can be planned.
   *
   * @param rates by shard, of all that exist
   */
  public List<Alert> closeOnRates(Map<String, Double> rates) {
    fading.clear();
    return book.record(
        takeTurns(
            turn ->
                turn.alert.with(
                    null,
                    Outcome.onRates(
                        turn.alert, hasArrived(turn.alert), rates.get(turn.alert.subject())))));
  }

  /**
   * @param ended gives an alert that is over its outcome
   */
  private List<Alert> takeTurns(Function<Turn, Alert> ended) {
    List<Alert> changes = new ArrayList<>();
    for (Turn turn : turns) {
      Alert alert = turn.why == null ? turn.alert : ended.apply(turn);
      Outcome.Reason reason = alert.outcome() == null ? null : alert.outcome().reason();
      if (turn.lingers && reason == Outcome.Reason.LOAD_FELL) {
        continue;
      }
      if (turn.lingers) {
        alerts.end(alert);
      }
      if (alert.kind() == AlertKind.HOT_SHARD
          && (reason == Outcome.Reason.FIXED || reason == Outcome.Reason.GONE)) {
        repeats.forget(alert.subject());
      }
      changes.add(alert);
    }
    turns.clear();
    return changes;
  }

  /** Whether the shard has been in a hot spell at any time from that second on. */
  private boolean wasHotSince(String shard, long second) {
    List<Spell> all = spells.of(shard);
    return !all.isEmpty() && all.get(all.size() - 1).until() >= second;
  }

  /** Most severe first. */
  public List<Alert> firing() {
    return book.place(alerts.firing().stream().map(this::advised).toList());
  }

  /** To read incidents from, as they stand now. */
  public IncidentLog log() {
    return new IncidentLog(book, this::firing);
  }

  public boolean isFiring(AlertKind kind, String subject) {
    return alerts.findingOf(kind, subject) != null;
  }

  /** The subjects that are firing or about to, and so need a verdict even without writes. */
  public List<String> subjects(AlertKind kind) {
    return alerts.subjects(kind);
  }

  public List<Finding> findingsOf(String namespace) {
    return findings().stream().filter(finding -> finding.namespace().equals(namespace)).toList();
  }

  /** A review speaks of writes, so it takes a plan for reads only where that has steps. */
  public @Nullable Advice adviceToReview(String namespace) {
    Advice advice = plans.adviceFor(namespace);
    return advice == null
            || (advice.plan().metric() != Metric.WRITES && advice.plan().steps().isEmpty())
        ? null
        : advice;
  }

  public Backdrop backdropOf(String namespace, Situation situation) {
    return plans.backdrops(findings(), situation).of(namespace);
  }

  /** After a gap, no condition has held or been clear without a break. */
  public void interrupt() {
    alerts.interrupt();
    spells.interrupt();
  }

  public boolean isEmpty() {
    return alerts.isEmpty() && plans.isEmpty() && spells.hasNoneOpen();
  }

  /** Before any alert changes, and not in the constructor, which readers of a store also call. */
  private void adoptOnce() {
    if (!adopted) {
      adopted = true;
      book.adopt(alerts.firing());
    }
  }

  private Alert advised(Alert alert) {
    return alert.with(plans.adviceOn(alert.finding()), null);
  }

  private Alert ended(Turn turn, Situation situation) {
    Alert resolved = turn.alert;
    String namespace = resolved.finding().namespace();
    Advice advice = plans.adviceOn(resolved.finding());
    Plan plan = plans.planFor(resolved.finding());
    Outcome.Reason reason = Outcome.Reason.LOAD_FELL;
    if (settings.mutes(resolved.kind(), namespace, situation.now())
        || (turn.why == Verdict.Not.MUTED && !turn.lingers)) {
      reason = Outcome.Reason.MUTED;
    } else if (hasArrived(resolved)) {
      reason = Outcome.Reason.ARRIVED;
    } else if (isFixed(resolved, plan, situation)) {
      reason = Outcome.Reason.FIXED;
    }
    return resolved.with(advice, Outcome.of(resolved, reason, plan, situation));
  }

  private boolean isFixed(Alert resolved, @Nullable Plan plan, Situation situation) {
    var fixes = new Fixes(resolved.finding(), plan, situation, plans::adviceFor);
    List<Spell> ended = spells.endedOn(resolved.subject());
    if (resolved.kind() != AlertKind.HOT_SHARD
        || ended.isEmpty()
        || !repeats.keepsComingBack(resolved.subject())) {
      return fixes.endedIt(resolved.since());
    }
    Spell last = ended.get(ended.size() - 1);

    return fixes.preventsItsReturn() || (hasJustCooled(resolved) && fixes.tookItsLoad(last.from()));
  }

  /** Not by an alert that was there before it, and is only waiting to see the heat return. */
  private boolean hasArrived(Alert resolved) {
    return resolved.kind() == AlertKind.HOT_SHARD_FORECAST
        && isFiring(AlertKind.HOT_SHARD, resolved.subject())
        && wasHotSince(resolved.subject(), resolved.since());
  }

  private List<Finding> findings() {
    return alerts.firing().stream().map(Alert::finding).toList();
  }
}
