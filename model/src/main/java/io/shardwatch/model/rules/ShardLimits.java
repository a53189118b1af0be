package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardLoad;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When a shard is hot. The methods speak of one metric, and {@link #in} gives the others.
 *
 * @param criticalWrites the writes per second from which a shard without a capacity is critical
 * @param lines for every metric
 */
public record ShardLimits(
    long windowSeconds,
    double hotRatio,
    double criticalWrites,
    Map<Metric, Lines> lines,
    Metric metric) {

  public static final ShardLimits DEFAULT =
      new ShardLimits(
          60,
          2,
          1000,
          Map.of(
              Metric.WRITES, new Lines(50, Map.of()),
              Metric.WRITE_BYTES, new Lines(1 << 20, Map.of()),
              Metric.READS, new Lines(200, Map.of()),
              Metric.BUSY_TIME, new Lines(0.5, Map.of())),
          Metric.WRITES);

  /**
   * In one metric's unit.
   *
   * @param minRate below this, skew alone is not hot
   * @param capacities by shard, or under {@link Capacities#EVERY_SHARD} for those not named
   */
  public record Lines(double minRate, Map<String, Double> capacities) {}

  public ShardLimits in(Metric other) {
    return new ShardLimits(windowSeconds, hotRatio, criticalWrites, lines, other);
  }

  public ShardLimits withCapacities(Map<String, Double> capacities) {
    return with(new Lines(minRate(), capacities));
  }

  public ShardLimits withMinRate(double minRate) {
    return with(new Lines(minRate, capacities()));
  }

  private ShardLimits with(Lines others) {
    Map<Metric, Lines> changed = new EnumMap<>(lines);
    changed.put(metric, others);
    return new ShardLimits(windowSeconds, hotRatio, criticalWrites, changed, metric);
  }

  public double minRate() {
    return requireNonNull(lines.get(metric)).minRate;
  }

  public Map<String, Double> capacities() {
    return requireNonNull(lines.get(metric)).capacities;
  }

  /** What a read or a byte costs varies too much for a line that suits every cluster. */
  double criticalRate() {
    return metric == Metric.WRITES ? criticalWrites : Double.POSITIVE_INFINITY;
  }

  public @Nullable Double capacityOf(String shard) {
    return new Capacities(capacities()).of(shard);
  }

  /** What the shards are compared by. A metric without capacities goes by those for writes. */
  public Capacities sizes() {
    return new Capacities(
        capacities().isEmpty()
            ? requireNonNull(lines.get(Metric.WRITES)).capacities
            : capacities());
  }

  /** The rate from which the shard is hot; infinite with neither peers nor a capacity. */
  public double hotLine(ShardLoad load) {
    return Math.min(
        skewLine(load), requireNonNullElse(capacityOf(load.shard()), Double.POSITIVE_INFINITY));
  }

  /** No shard is hot below this, if none takes less than that rate. */
  public double lowestLineBeside(double lowestRate) {
    double line = Math.max(minRate(), hotRatio * lowestRate / sizes().spread());
    for (double capacity : capacities().values()) {
      line = Math.min(line, capacity);
    }
    return line;
  }

  double skewLine(ShardLoad load) {
    return load.peers().isEmpty()
        ? Double.POSITIVE_INFINITY
        : Math.max(minRate(), hotRatio * load.usualRate());
  }

  /** Beside its hot line. */
  public Symptom.Reading reading(ShardLoad load) {
    return reading(load, hotLine(load));
  }

  Symptom.Reading reading(ShardLoad load, double line) {
    ShardLoad writes = load.writes();
    return new Symptom.Reading(
        load.shard(),
        metric,
        load.rate(),
        load.peers().isEmpty() ? null : load.usualRate(),
        capacityOf(load.shard()),
        line,
        writes == null ? null : new Symptom.Writes(writes.rate(), writes.usualRate()),
        load.peers().stream().anyMatch(peer -> sizes().ratio(load.shard(), peer) != 1));
  }
}
