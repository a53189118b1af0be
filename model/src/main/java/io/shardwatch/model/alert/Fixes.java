package io.shardwatch.model.alert;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Progress;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells an alert that was cured from one whose load went away. */
final class Fixes {
  /** With less of its load left than this, a collection has cooled by itself. */
  private static final double LOAD_HELD = 0.8;

  private final Finding finding;
  private final @Nullable Plan plan;
  private final Situation now;
  private final Subject.Home home;
  private final Function<String, @Nullable Advice> adviceFor;

  Fixes(
      Finding finding,
      @Nullable Plan plan,
      Situation now,
      Function<String, @Nullable Advice> adviceFor) {
    this.finding = finding;
    this.plan = plan;
    this.now = now;
    this.home = now.homeOf(finding.namespace());
    this.adviceFor = adviceFor;
  }

  /** For an alert that has just ended: its plan, or any other change while the load stayed up. */
  boolean endedIt(long since) {
    boolean done =
        plan != null
            && (Progress.of(plan, home) == Progress.DONE
                || plan.newKey().filter(key -> key.equals(home.key())).isPresent());
    if (finding.symptom() instanceof Symptom.OfKey symptom) {
      return done
          || !symptom.key().equals(home.key())
          || (symptom instanceof Symptom.FlaggedChunks && home.storage().jumboChunks() == 0);
    }
    return done
        || (plan != null
            && (otherPlans(plan).anyMatch(Fixes::isStarted)
                || (hasChanged(plan, since) && loadHeld(plan))));
  }

  /**
   * For a spell that has just ended, of a shard whose spells end by themselves. What the shard has
   * lost must have turned up on others.
   */
  boolean tookItsLoad(long since) {
    if (plan == null || !loadHeld(plan)) {
      return false;
    }
    String shard = finding.subject();
    Map<String, Double> before = plan.before();
    Rates rates = now.rates(plan.metric());
    double relief = before.getOrDefault(shard, 0.0) - rates.on(shard);
    double vanished = Rates.free(before).sum() - rates.sum();
    return (hasChanged(plan, since) || otherPlans(plan).anyMatch(Fixes::isStarted))
        && relief > (1 - LOAD_HELD) * before.getOrDefault(shard, 0.0)
        && vanished < relief / 2;
  }

  /**
   * For a shard between its spells, whose load proves nothing. The balancer moves ranges all the
   * time, so only those count that were found to be hot.
   */
  boolean preventsItsReturn() {
    if (plan == null) {
      return false;
    }
    if (plan.steps().isEmpty() && plan.cure() == Cure.OTHER_PLANS) {
      return otherPlans(plan).anyMatch(other -> other.progress() == Progress.DONE);
    }
    Progress progress = Progress.of(plan, home);
    if (!Objects.equals(home.key(), plan.start().key())) {
      return progress != Progress.UNDER_WAY;
    }
    String shard = finding.subject();
    List<Step.MoveRange> away =
        plan.stepsOf(Step.MoveRange.class).stream()
            .filter(move -> move.fromShard().equals(shard) && !move.toShard().equals(shard))
            .toList();
    return progress == Progress.DONE
        || (plan.newKey().isEmpty()
            && !away.isEmpty()
            && away.stream()
                .flatMap(move -> home.placement().within(move.range()).stream())
                .noneMatch(part -> part.shard().equals(shard)));
  }

  private boolean hasChanged(Plan made, long since) {
    return home.lastMove().seconds() >= since || !Objects.equals(home.key(), made.start().key());
  }

  private boolean loadHeld(Plan made) {
    if (made.metric() != Metric.WRITES) {
      return now.rates(made.metric()).sum() >= LOAD_HELD * Rates.free(made.before()).sum();
    }
    return now.ratesOf(finding.namespace()).sum()
        >= LOAD_HELD * Rates.free(made.effect().writes()).sum();
  }

  /** A shard is also cooled by the other plans that its own counts on. */
  private Stream<Advice> otherPlans(Plan made) {
    return made.effect().others().stream()
        .flatMap(namespace -> Stream.ofNullable(adviceFor.apply(namespace)));
  }

  private static boolean isStarted(Advice advice) {
    return advice.progress() != Progress.NOT_STARTED;
  }
}
