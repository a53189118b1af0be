package io.shardwatch.model.rules;

import io.shardwatch.model.facts.load.Effort;
import io.shardwatch.model.facts.load.PolledLoad;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells operations that take longer on one shard from more of them. */
public record Slowness(PolledLoad polled, String shard, List<String> peers) {
  private static final double SLOWER_FROM = 2;

  /** Operations that no peer runs are slow from here. One that an index serves takes far less. */
  private static final double SLOW_SECONDS = 0.02;

  /** A mean of fewer operations a second says little of a collection. */
  private static final double MIN_OPERATIONS = 0.5;

  /** One slow collection also holds up some of the others, so it takes nearly all. */
  private static final double SLOW_SHARD_SHARE = 0.75;

  /** It holds them up far less than it is slowed itself. */
  private static final double MAX_SPREAD = 4;

  /** Empty where the collection's operations take their usual time. */
  public Optional<Cause.Slow> of(String namespace) {
    double seconds = on(namespace, shard).secondsPerOperation().orElse(0);
    Double usual = usualSeconds(namespace);
    if (seconds < (usual == null ? SLOW_SECONDS : SLOWER_FROM * usual)) {
      return Optional.empty();
    }
    double enough =
        usual == null ? SLOWER_FROM : Math.max(SLOWER_FROM, seconds / usual / MAX_SPREAD);
    int compared = 0;
    int slow = 0;
    for (String other : polled.byCollection().keySet()) {
      Double theirs = usualSeconds(other);
      Effort own = on(other, shard);
      if (!other.equals(namespace) && theirs != null && own.operations() >= MIN_OPERATIONS) {
        compared++;
        slow += own.secondsPerOperation().orElse(0) >= enough * theirs ? 1 : 0;
      }
    }
    return Optional.of(
        new Cause.Slow(namespace, seconds, usual, slow > 0 && slow >= SLOW_SHARD_SHARE * compared));
  }

  /** The lower median of the peers that use the collection; null if none does. */
  private @Nullable Double usualSeconds(String namespace) {
    List<Double> times =
        peers.stream()
            .map(peer -> on(namespace, peer))
            .filter(effort -> effort.operations() >= MIN_OPERATIONS && effort.busyTime() > 0)
            .map(effort -> effort.busyTime() / effort.operations())
            .sorted()
            .toList();
    return times.isEmpty() ? null : times.get((times.size() - 1) / 2);
  }

  private Effort on(String namespace, String id) {
    return polled.byCollection().getOrDefault(namespace, Map.of()).getOrDefault(id, Effort.NONE);
  }
}
