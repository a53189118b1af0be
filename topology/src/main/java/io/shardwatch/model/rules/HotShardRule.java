package io.shardwatch.model.rules;

import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Finding;
import io.shardwatch.model.alert.Severity;
import io.shardwatch.model.alert.Verdict;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A shard is hot at a multiple of its peers' mean write rate, or above its capacity. */
public record HotShardRule(ShardLimits limits) {

  /** Explains a hot shard. It is asked only then, since it reads sketches. */
  public interface Diagnoser {
    /**
     * @param overPeers whether to explain the excess over the peers, or else the whole load
     */
    Optional<Diagnosis> diagnose(ShardLoad shard, boolean overPeers);
  }

  public Verdict judge(ShardLoad load, double limitScale, Diagnoser diagnoser) {
    Double capacity = limits.capacityOf(load.shard());
    boolean skewed = load.rate() >= load.skewLine(limits) * limitScale;
    if (!skewed && (capacity == null || load.rate() <= capacity * limitScale)) {
      return load.rate() < limits.minRate() ? Verdict.Not.TOO_FEW_WRITES : Verdict.Not.CLEAR;
    }
    boolean critical =
        capacity == null ? load.rate() >= limits.criticalRate() : load.rate() > capacity;
    Map<String, Double> figures =
        new TreeMap<>(
            Map.of(
                "writesPerSecond",
                load.rate(),
                "peerWritesPerSecond",
                load.peerRate(),
                "limit",
                load.hotLine(limits)));
    var summary =
        new StringBuilder(load.shard())
            .append(" takes ")
            .append(Figures.rate(load.rate()))
            .append(againstPeers(load));
    if (capacity != null) {
      figures.put("capacity", capacity);
      summary
          .append(" and ")
          .append(Figures.percent(load.rate() / capacity))
          .append(" of its capacity of ")
          .append(Figures.count(capacity));
    }
    Diagnosis diagnosis =
        diagnoser.diagnose(load, load.rate() > 1.1 * load.peerRate()).orElse(null);
    Severity severity = critical ? Severity.CRITICAL : Severity.WARNING;
    if (diagnosis == null) {
      return Verdict.Not.UNKNOWN;
    }
    summary.append(", because ").append(diagnosis.explanation()).append('.');
    return new Verdict.Holds(
        new Finding(
            severity,
            load.shard(),
            diagnosis.namespace(),
            diagnosis.cause(),
            summary.toString(),
            Remedies.of(diagnosis.cause(), diagnosis.namespace()),
            figures,
            diagnosis.keyValues()));
  }

  private static String againstPeers(ShardLoad load) {
    if (load.peers().isEmpty()) {
      return "";
    }
    return load.peerRate() == 0
        ? " while its peers take none"
        : ", %s× its peers' mean of %s"
            .formatted(
                Figures.amount(load.rate() / load.peerRate()), Figures.amount(load.peerRate()));
  }
}
