package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.evidence.Growth;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.rules.forecast.Expectation;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * No split divides one key value, and the balancer moves no range over twice the chunk size.
 *
 * @param stored null without a sample
 * @param shardAt gives the owner of a position
 * @param now in epoch seconds
 */
public record JumboRule(
    String namespace,
    KeyPattern key,
    Storage storage,
    @Nullable StoredValues stored,
    Function<KeyValue, String> shardAt,
    Growth growth,
    long now) {
  private static final double UNCERTAINTY = 1.5;

  /**
   * One value as it is now. At least one of the two sources knows it.
   *
   * @param bytes the size to decide by
   */
  private record Outlook(
      KeyValue value, double bytes, @Nullable ValueSize size, Growth.@Nullable Value growing) {
    double likelyBytes() {
      return size == null ? bytes : size.bytes() + bytes - size.firmBytes();
    }

    double rate() {
      return growing == null ? 0 : growing.usualRate();
    }
  }

  public Verdict judge(KeyRules writes, Strictness strictness) {
    if (writes.profile().rate() < writes.limits().minRate() * strictness.scale()) {
      return Verdict.Not.TOO_FEW_WRITES;
    }
    Outlook soonest = soonest(writes.limits().jumbo(), strictness).orElse(null);
    if (soonest == null) {
      return flagged()
          .<Verdict>map(chunks -> new Verdict.Holds(Severity.WARNING, chunks))
          .orElse(Verdict.Not.CLEAR);
    }
    double share =
        writes.profile().wholeKey().top().stream()
            .filter(listed -> listed.key().equals(soonest.value))
            .mapToDouble(KeyProfile.TopValue::share)
            .sum();
    return new Verdict.Holds(
        storage.jumboChunks() > 0
            ? Severity.WARNING
            : writes.severityAt(share * writes.profile().rate()),
        symptomOf(soonest, strictness));
  }

  /** Whatever the writes: the value that is furthest past the limit, or else the flagged chunks. */
  public Optional<Symptom.OfKey> symptom(JumboLimits limits) {
    return soonest(limits, Strictness.TO_FIRE)
        .map(value -> symptomOf(value, Strictness.TO_FIRE))
        .or(this::flagged);
  }

  /** The present size of the value that an earlier symptom named. */
  public Measure measure(Symptom earlier) {
    KeyValue named = null;
    if (earlier instanceof Symptom.LargeValue large && large.key().equals(key)) {
      named = large.value();
    } else if (earlier instanceof Symptom.GrowingValue growing && growing.key().equals(key)) {
      named = growing.value();
    }
    for (Outlook value : outlooks()) {
      if (named != null && key.positionOfKept(value.value).equals(key.positionOfKept(named))) {
        return new Measure.Size(value.likelyBytes(), value.rate(), storage.jumboChunks());
      }
    }
    return new Measure.Size(null, 0, storage.jumboChunks());
  }

  private Optional<Symptom.OfKey> flagged() {
    return storage.jumboChunks() == 0
        ? Optional.empty()
        : Optional.of(
            new Symptom.FlaggedChunks(
                namespace, key, storage.jumboChunks(), storage.jumboRanges()));
  }

  private Optional<Outlook> soonest(JumboLimits limits, Strictness strictness) {
    return outlooks().stream()
        .filter(
            value -> value.bytes >= limits.share() * storage.unmovableBytes() * strictness.scale())
        .filter(
            value -> secondsToGo(value, strictness) * strictness.scale() <= limits.horizonSeconds())
        .min(
            Comparator.<Outlook>comparingDouble(value -> secondsToGo(value, strictness))
                .thenComparingDouble(value -> -value.bytes));
  }

  /** A stored size is carried forward at the value's rate. A gain is only a lower bound. */
  private Collection<Outlook> outlooks() {
    Map<KeyValue, Outlook> byPosition = new TreeMap<>();
    for (Growth.Value value : growth.values()) {
      byPosition.put(
          key.positionOfKept(value.key()), new Outlook(value.key(), value.bytes(), null, value));
    }
    if (stored != null) {
      for (ValueSize size : stored.largest()) {
        Outlook written = byPosition.get(size.position());
        Growth.Value growing = written == null ? null : written.growing;
        double since =
            growing == null
                ? 0
                : growing.usualRate() * (now - Math.max(stored.takenAt(), growing.firstSeen()));
        double bytes = Math.max(0, size.firmBytes() + since);
        if (written == null || size.basis() == ValueSize.Basis.MEASURED || bytes > written.bytes) {
          byPosition.put(size.position(), new Outlook(size.value(), bytes, size, growing));
        }
      }
    }
    return byPosition.values();
  }

  private Symptom.OfKey symptomOf(Outlook value, Strictness strictness) {
    double seconds = secondsToGo(value, strictness);
    Expectation expected = seconds == 0 ? null : Expectation.in(now, seconds, UNCERTAINTY);
    String shard = shardAt.apply(key.positionOfKept(value.value));
    ValueSize size = value.size;
    return size == null
        ? new Symptom.GrowingValue(
            namespace,
            key,
            value.value,
            shard,
            value.bytes,
            now - requireNonNull(value.growing).firstSeen(),
            value.rate(),
            storage.unmovableBytes(),
            expected)
        : new Symptom.LargeValue(
            namespace,
            key,
            value.value,
            shard,
            value.likelyBytes(),
            size.margin(),
            size.basis(),
            value.rate(),
            storage.unmovableBytes(),
            storage.jumboChunks(),
            expected);
  }

  /** To fire, growth must also be recent. Once firing, a quiet night does not end it. */
  private double secondsToGo(Outlook value, Strictness strictness) {
    double limit = storage.unmovableBytes();
    if (value.bytes >= limit) {
      return 0;
    }
    Growth.Value growing = value.growing;
    boolean grows =
        growing != null
            && growing.usualRate() > 0
            && growth.ceilingOf(growing) >= limit * strictness.scale()
            && (strictness.alreadyFiring() || growing.recentRate() >= growing.usualRate() / 2);
    if (grows) {
      return (limit - value.bytes) / value.rate();
    }
    // Each new sample gives another size, which must not make an alert at the limit flap.
    return value.size != null && value.bytes >= limit * strictness.scale()
        ? 0
        : Double.POSITIVE_INFINITY;
  }
}
