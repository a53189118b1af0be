package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Slices;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.alert.AlertState.Signal;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.PriorAlert;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.recurrence.Spell;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An alert that is firing or about to.
 *
 * @param seconds how long it has been seen in its state; at rest, since it last held
 * @param observedAt when its rule last gave a verdict; negative if that was unknown
 * @param heldSince since when its rule has held in each metric, without a break
 * @param firing null until it fires
 * @param spell the hot spell that its shard is in, or may be starting
 */
public record TrackedAlert(
    AlertKey key,
    AlertState state,
    long seconds,
    long observedAt,
    Map<Metric, Long> heldSince,
    @Nullable Firing firing,
    @Nullable Spell spell) {
  static TrackedAlert quiet(AlertKey key) {
    return new TrackedAlert(key, AlertState.QUIET, 0, -1, Map.of(), null, null);
  }

  /**
   * In its next state, with its timer and its spell moved on. Time that was not seen does not
   * count.
   */
  TrackedAlert after(Observation seen, long now) {
    Signal signal = signalOf(seen);
    AlertState next = state.after(signal);
    boolean known = signal != Signal.UNKNOWN;
    long timer = next != state ? 0 : seconds + (known && observedAt >= 0 ? now - observedAt : 0);
    if (state == AlertState.QUIET && next == AlertState.PENDING) {
      timer = now - seen.heldSince().values().stream().reduce(now, Math::min);
    }
    Spell going = next.isGoingOn() ? spell : null;
    if (seen instanceof Observation.Holds holds
        && holds.finding().symptom() instanceof Symptom.HotShard hot) {
      long dip = state == AlertState.CLEARING ? seconds + Slices.SECONDS : 0;
      going =
          requireNonNullElse(spell, new Spell(now, now, 0, 0, "", hot.metric()))
              .plus(
                  now,
                  dip + Slices.SECONDS,
                  hot.reading().rate(),
                  holds.finding().namespace(),
                  hot.metric());
    }
    return new TrackedAlert(key, next, timer, known ? now : -1, seen.heldSince(), firing, going);
  }

  TrackedAlert timedOut() {
    AlertState next = state.after(Signal.TIMEOUT);
    return new TrackedAlert(
        key, next, seconds, observedAt, heldSince, firing, next.isGoingOn() ? spell : null);
  }

  TrackedAlert with(Firing latest) {
    return new TrackedAlert(key, state, seconds, observedAt, heldSince, latest, spell);
  }

  PriorAlert asPrior(Debounce debounce) {
    return new PriorAlert(
        state.isGoingOn() ? Strictness.toGoOn(debounce.clearRatio()) : Strictness.TO_FIRE,
        firing == null ? null : firing.latest().finding(),
        heldSince);
  }

  static Signal signalOf(Observation seen) {
    if (seen instanceof Observation.Lapses lapse) {
      return lapse.why() == Verdict.Not.UNKNOWN ? Signal.UNKNOWN : Signal.CLEAR;
    }
    return Signal.HOLDS;
  }
}
