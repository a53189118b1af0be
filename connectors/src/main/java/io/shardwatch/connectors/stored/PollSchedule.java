package io.shardwatch.connectors.stored;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Says which database or collection to read next. However many there are, it gives turns at one
 * pace after a first burst, so a large cluster has longer rounds and no higher cost.
 */
final class PollSchedule {
  static final int BURST = 30;

  /** Something that keeps changing is read at most this often. */
  static final long SOON_SECONDS = 5;

  private static final long NEVER = Long.MIN_VALUE;

  /**
   * @param changed whether it appeared or changed since its last turn
   */
  record Turn(String name, boolean changed) {}

  private record Slot(Object version, long readAt, long dueAt, boolean changed) {}

  private static final Comparator<Map.Entry<String, Slot>> LONGEST_DUE =
      Comparator.comparingLong(entry -> entry.getValue().dueAt());

  /** The latest change goes first, so that it does not wait for a long first round. */
  private static final Comparator<Map.Entry<String, Slot>> CHANGED_FIRST =
      Comparator.comparing((Map.Entry<String, Slot> entry) -> !entry.getValue().changed())
          .thenComparing(LONGEST_DUE.reversed());

  private final Map<String, Slot> slots = new TreeMap<>();
  private final int secondsPerTurn;
  private final Budget budget;
  private long turns;

  PollSchedule(int secondsPerTurn) {
    this.secondsPerTurn = secondsPerTurn;
    budget = new Budget((long) BURST * secondsPerTurn);
  }

  /**
   * @param versions all that take turns. One whose version is new or differs is due soon
   */
  void update(Map<String, ?> versions, long now) {
    slots.keySet().retainAll(versions.keySet());
    versions.forEach(
        (name, version) -> {
          Slot old = slots.get(name);
          if (old == null || (old.readAt() == NEVER && !Objects.equals(old.version(), version))) {
            slots.put(name, new Slot(version, NEVER, now, true));
          } else if (!Objects.equals(old.version(), version)) {
            long soon = Math.max(now, old.readAt() + SOON_SECONDS);
            slots.put(name, new Slot(version, old.readAt(), Math.min(old.dueAt(), soon), true));
          }
        });
  }

  /** Every other turn goes to the longest wait, so that constant changes starve nothing. */
  Optional<Turn> next(long now) {
    List<Map.Entry<String, Slot>> due =
        slots.entrySet().stream().filter(entry -> entry.getValue().dueAt() <= now).toList();
    if (due.isEmpty() || budget.isSpent(now)) {
      return Optional.empty();
    }
    budget.charge(now, secondsPerTurn);
    Map.Entry<String, Slot> first = Collections.min(due, CHANGED_FIRST);
    if (turns++ % 2 == 1 || !first.getValue().changed()) {
      first = Collections.min(due, LONGEST_DUE);
    }
    return Optional.of(new Turn(first.getKey(), first.getValue().changed()));
  }

  /** Ends a turn, and sets the pause before the next. */
  void done(Turn turn, long now, long pauseSeconds) {
    slots.computeIfPresent(
        turn.name(), (name, old) -> new Slot(old.version(), now, now + pauseSeconds, false));
  }
}
