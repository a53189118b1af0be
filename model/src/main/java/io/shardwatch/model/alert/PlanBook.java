package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.plan.Backdrop;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Planner;
import io.shardwatch.model.plan.Pointers;
import io.shardwatch.model.plan.Problems;
import io.shardwatch.model.plan.Progress;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds each collection's published plan, follows its steps, and replaces it once it no longer
 * fits.
 */
final class PlanBook {
  /** Planning reads sketches and tries keys, so many collections at once take turns. */
  private static final int PLANS_PER_SLICE = 8;

  /** A plan for a key alone hardly depends on the load, so it is checked this much less often. */
  private static final int QUIET_CHECK_FACTOR = 5;

  /** Longer than the 15 minutes for which MongoDB keeps a range that has left a shard. */
  private static final long STALL_SECONDS = Duration.ofMinutes(30).toSeconds();

  /** From 8.2, MongoDB keeps such a range for an hour. */
  private static final long LONG_STALL_SECONDS = Duration.ofMinutes(90).toSeconds();

  /**
   * @param problems a fingerprint of the problems that it was last checked against
   * @param premises and of the facts that it rests on
   * @param steps and of how far its steps had got
   * @param advancedAt when they last got further
   */
  record Held(
      Advice advice, long problems, long premises, long checkedAt, long steps, long advancedAt) {
    Held with(Advice latest, long stepsNow, long advanced) {
      return new Held(latest, problems, premises, checkedAt, stepsNow, advanced);
    }
  }

  private final Shelf<Held> held;
  private final RuleSettings settings;

  PlanBook(Shelves shelves, RuleSettings settings) {
    this.held = shelves.openMirrored("plan", Held.class);
    this.settings = settings;
  }

  @Nullable Advice adviceFor(String namespace) {
    Held known = held.get(namespace);
    return known == null ? null : known.advice;
  }

  /** What an alert carries. A plan that was made for another metric is never that. */
  @Nullable Advice adviceOn(Finding finding) {
    Advice advice = adviceFor(finding.namespace());
    if (planFor(finding) != null) {
      return advice;
    }
    return finding.metric() == Metric.WRITES
        ? null
        : new Advice(
            Pointers.planFor(finding, advice != null && advice.plan().metric() == Metric.WRITES),
            Progress.NOT_STARTED);
  }

  /** Null unless the collection's plan was made for such a finding. */
  @Nullable Plan planFor(Finding finding) {
    Advice advice = adviceFor(finding.namespace());
    return advice != null
            && advice.plan().metric() == finding.metric()
            && (Problems.isPlanned(finding) || advice.progress() != Progress.NOT_STARTED)
        ? advice.plan()
        : null;
  }

  boolean isStartedFor(Finding finding) {
    return planFor(finding) != null && isStarted(finding.namespace());
  }

  /** Asks the catalog, since progress is not followed in every slice. */
  boolean showsAStepFor(Finding finding, Function<String, Subject.Home> homeOf) {
    Plan plan = planFor(finding);
    return plan != null
        && Progress.of(plan, homeOf.apply(plan.namespace())) != Progress.NOT_STARTED;
  }

  private boolean isStarted(String namespace) {
    Advice advice = adviceFor(namespace);
    return advice != null && advice.progress() != Progress.NOT_STARTED;
  }

  boolean isEmpty() {
    return held.keys("", 1).isEmpty();
  }

  Backdrops backdrops(List<Finding> firing, Situation situation) {

    return new Backdrops(
        situation, settings.shards(), firing, held.values("").stream().map(Held::advice).toList());
  }

  /**
   * Brings the plans up to date, and returns the collections whose advice has changed.
   *
   * @param fading the shards that are still hot, but on their way down
   */
  Set<String> update(List<Finding> all, Set<String> fading, Situation situation) {
    List<Finding> firing = all.stream().filter(Problems::isPlanned).toList();
    Map<String, Problems> problems = new TreeMap<>();
    firing.stream()
        .collect(Collectors.groupingBy(Finding::namespace))
        .forEach(
            (namespace, its) ->
                problems.put(namespace, Problems.toPlan(its, situation.keyOf(namespace))));
    problems.values().removeIf(Problems::isEmpty);
    Set<String> resting =
        resting(
            firing.stream()
                .filter(finding -> isAmong(problems.get(finding.namespace()), finding))
                .toList(),
            fading);
    Set<String> changed = new TreeSet<>();
    for (String namespace : held.keys("")) {
      Problems its = problems.get(namespace);
      boolean look =
          its == null
              || (!resting.contains(namespace) && isDue(namespace, its, situation.now()))
              || situation.now() % settings.keys().stepSeconds() == 0;
      if (look && follow(namespace, its != null, resting.contains(namespace), situation)) {
        changed.add(namespace);
      }
    }
    problems.keySet().removeAll(resting);
    List<String> due = turn(problems, situation);
    if (!due.isEmpty()) {
      Backdrops backdrops = backdrops(all, situation);
      Predicate<String> check =
          namespace ->
              check(namespace, requireNonNull(problems.get(namespace)), situation, backdrops);
      List<String> replaced = due.stream().filter(check).toList();
      changed.addAll(replaced);
      if (replaced.stream()
          .anyMatch(namespace -> requireNonNull(adviceFor(namespace)).plan().isFirm())) {
        // Earlier plans for moves must now make room for it.
        backdrops.yielding().stream()
            .filter(namespace -> !replaced.contains(namespace) && !resting.contains(namespace))
            .limit(PLANS_PER_SLICE)
            .filter(check)
            .forEach(changed::add);
      }
      predictAnew(backdrops, resting);
    }
    return changed;
  }

  private static boolean isAmong(@Nullable Problems problems, Finding finding) {
    return problems != null && problems.metric() == finding.metric();
  }

  /**
   * The collections whose shards were hot and are all cool or cooling just now. Their present load
   * says nothing of what is wrong, so their plans stay as they are.
   */
  private Set<String> resting(List<Finding> firing, Set<String> fading) {
    Set<String> resting = new TreeSet<>();
    Set<String> active = new TreeSet<>();
    for (Finding finding : firing) {
      boolean fades = fading.contains(finding.subject()) && held.get(finding.namespace()) != null;
      if (finding.kind() == AlertKind.HOT_SHARD && (finding.lapse() != null || fades)) {
        resting.add(finding.namespace());
      } else if (finding.symptom() instanceof Symptom.OfShard && finding.lapse() == null) {
        active.add(finding.namespace());
      }
    }
    resting.removeAll(active);
    return resting;
  }

  /**
   * A plan that has been started is held until the evidence is of the time after it, or until it
   * stalls. One that has not is held only while some alert needs it. Says whether it has advanced
   * or gone.
   */
  private boolean follow(String namespace, boolean needed, boolean resting, Situation situation) {
    Held before = requireNonNull(held.get(namespace));
    Plan plan = before.advice.plan();
    if (plan.steps().isEmpty() && needed) {
      return false;
    }
    Subject.Home home = situation.homeOf(namespace);
    Progress progress = Progress.of(plan, home);
    long steps =
        Fingerprints.of(
            progress
                + plan.stepsOf(Step.MoveRange.class).stream()
                    .map(move -> home.placement().within(move.range()))
                    .toList()
                    .toString());
    long advancedAt = steps == before.steps ? before.advancedAt : situation.now();
    long patience =
        progress == Progress.DONE
            ? settings.keys().windowSeconds() + settings.debounce().clearSeconds()
            : ClusterShape.isAtLeast(home.shape().serverVersion(), 8, 2)
                ? LONG_STALL_SECONDS
                : STALL_SECONDS;
    if (!resting
        && (progress == Progress.NOT_STARTED ? !needed : situation.now() - advancedAt > patience)) {
      held.delete(namespace);
      return true;
    }
    held.put(namespace, before.with(new Advice(plan, progress), steps, advancedAt));
    return progress != before.advice.progress();
  }

  /** A new key spreads a collection whatever the others do, so those go first, and moves adapt. */
  private List<String> turn(Map<String, Problems> problems, Situation situation) {
    return problems.entrySet().stream()
        .filter(collection -> isDue(collection.getKey(), collection.getValue(), situation.now()))
        .sorted(
            Comparator.<Map.Entry<String, Problems>, Boolean>comparing(
                    collection -> collection.getValue().shards().isEmpty())
                .thenComparingLong(collection -> checkedAt(collection.getKey())))
        .limit(PLANS_PER_SLICE)
        .sorted(
            Comparator.<Map.Entry<String, Problems>, Boolean>comparing(
                    collection ->
                        !collection.getValue().hasMovingEdge()
                            && situation.keyOf(collection.getKey()) != null)
                .thenComparingDouble(collection -> -situation.ratesOf(collection.getKey()).sum()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean isDue(String namespace, Problems problems, long now) {
    Held known = held.get(namespace);
    if (known == null) {
      return true;
    }
    boolean quiet = problems.shards().isEmpty() && !known.advice.plan().steps().isEmpty();
    return !isStarted(namespace)
        && (known.problems != problems.fingerprint()
            || now - known.checkedAt
                >= settings.debounce().holdSeconds() * (quiet ? QUIET_CHECK_FACTOR : 1));
  }

  private long checkedAt(String namespace) {
    Held known = held.get(namespace);
    return known == null ? 0 : known.checkedAt;
  }

  /** Says whether the collection has another plan now. */
  private boolean check(
      String namespace, Problems problems, Situation situation, Backdrops backdrops) {
    Held before = held.get(namespace);
    var planner = new Planner(situation.subjectOf(namespace), problems, backdrops.of(namespace));
    long premises = planner.premises();
    Plan plan;
    try {
      plan =
          before != null && before.premises == premises
              ? planner.keepOrReplace(before.advice.plan())
              : planner.plan();
    } catch (RuntimeException fault) {
      // It would recur at every restart, and stop all alerts. A review meets it again, and logs it.
      plan = planner.none(Cure.FAILED);
    }
    held.put(
        namespace,
        new Held(
            new Advice(plan, Progress.NOT_STARTED),
            problems.fingerprint(),
            premises,
            situation.now(),
            0,
            0));
    backdrops.count(new Advice(plan, Progress.NOT_STARTED));
    return before == null
        || !before.advice.plan().id().equals(plan.id())
        || !before.advice.plan().risks().equals(plan.risks());
  }

  /** Each prediction is for all plans together, so a new plan changes the others'. */
  private void predictAnew(Backdrops backdrops, Set<String> resting) {
    for (Held known : held.values("")) {
      Plan plan = known.advice.plan();
      Backdrop backdrop = backdrops.of(plan.namespace());
      if (known.advice.progress() == Progress.NOT_STARTED
          && !plan.steps().isEmpty()
          && !resting.contains(plan.namespace())) {
        var advice =
            new Advice(plan.predicting(backdrop, backdrops.loadAfter(plan)), Progress.NOT_STARTED);
        held.put(plan.namespace(), known.with(advice, known.steps, known.advancedAt));
      }
    }
  }
}
