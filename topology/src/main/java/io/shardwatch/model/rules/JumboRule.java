package io.shardwatch.model.rules;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Expectation;
import io.shardwatch.model.alert.Finding;
import io.shardwatch.model.alert.Severity;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.forecast.Growth;
import io.shardwatch.model.routing.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** No split divides one key value, and the balancer moves no range over twice the chunk size. */
public record JumboRule(KeyRules key, Growth growth, Storage storage, long now) {
  private static final double UNCERTAINTY = 1.5;

  public Verdict judge(double limitScale) {
    if (key.profile().rate() < key.limits().minRate() * limitScale) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    JumboLimits limits = key.limits().jumbo();
    Optional<Growth.Value> soonest =
        growth.values().stream()
            .filter(
                value ->
                    value.bytes() >= limits.share() * unmovableBytes() * limitScale
                        && secondsToGo(value, limitScale) * limitScale <= limits.horizonSeconds())
            .min(Comparator.comparingDouble(value -> secondsToGo(value, limitScale)));
    if (soonest.isPresent()) {
      return growing(soonest.get(), secondsToGo(soonest.get(), limitScale));
    }
    if (storage.jumboChunks() == 0) {
      return Verdict.Not.CLEAR;
    }
    String summary =
        "MongoDB has flagged %s of %s as jumbo, so the balancer cannot move %s."
            .formatted(
                Figures.plural(storage.jumboChunks(), "chunk"),
                key.namespace(),
                storage.jumboChunks() == 1 ? "it" : "them");
    return new Verdict.Holds(
        new Finding(
            Severity.WARNING,
            null,
            key.namespace(),
            null,
            summary,
            key.advisor().forUnmovableRange(),
            Map.of("jumboChunks", (double) storage.jumboChunks()),
            List.of(),
            null));
  }

  private Verdict growing(Growth.Value value, double seconds) {
    String described = key.profile().pattern().describe(value.key());
    String outlook =
        seconds == 0
            ? "it has passed"
            : "at %s a day, in about %s it will pass"
                .formatted(
                    Figures.bytes(value.usualRate() * 86_400),
                    Durations.describe(Math.round(seconds)));
    String summary =
        "%s has gained %s in %s in the last %s; %s %s, beyond which the balancer cannot move its range."
            .formatted(
                described,
                Figures.bytes(value.bytes()),
                key.namespace(),
                Durations.describe(now - value.firstSeen()),
                outlook,
                Figures.bytes(unmovableBytes()));
    KeyProfile.TopValue top =
        key.profile().wholeKey().top().stream()
            .filter(listed -> listed.key().equals(value.key()))
            .findFirst()
            .orElse(null);
    Severity severity = key.severityAt(top == null ? 0 : top.share() * key.profile().rate());
    Map<String, Double> figures =
        Map.of(
            "bytes", value.bytes(), "limit", unmovableBytes(), "bytesPerSecond", value.usualRate());
    return new Verdict.Holds(
        new Finding(
            severity,
            top == null ? null : top.shard(),
            key.namespace(),
            null,
            summary,
            key.advisor().forUnmovableRange(),
            figures,
            List.of(described),
            seconds == 0 ? null : Expectation.in(now, seconds, UNCERTAINTY)));
  }

  /** To fire, growth must also be recent. Once firing, a quiet night does not end it. */
  private double secondsToGo(Growth.Value value, double limitScale) {
    if (value.bytes() >= unmovableBytes()) {
      return 0;
    }
    boolean grows =
        value.usualRate() > 0
            && growth.ceilingOf(value) >= unmovableBytes() * limitScale
            && (limitScale < 1 || value.recentRate() >= value.usualRate() / 2);
    return grows
        ? (unmovableBytes() - value.bytes()) / value.usualRate()
        : Double.POSITIVE_INFINITY;
  }

  private double unmovableBytes() {
    return 2.0 * storage.chunkSizeBytes();
  }
}
