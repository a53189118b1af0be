package io.shardwatch.model.rules;

import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.summary.fold.Summary;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An order not to hear of some alerts between two epoch seconds. Each part that is given must
 * match.
 *
 * @param collection a name, which may have a {@code *}
 */
public record Mute(
    long from,
    long until,
    String reason,
    @Nullable AlertKind kind,
    @Nullable String collection,
    @Nullable String shard,
    @Nullable Source tenant) {

  /** A longer one is no single job, and leaving it out would cost the forecast its memory. */
  private static final long LONGEST_JOB_SECONDS = Duration.ofDays(2).toSeconds();

  public static Mute of(Summary.Muting order) {
    return new Mute(
        order.from(),
        order.until(),
        order.reason(),
        order.kind() == null ? null : AlertKind.valueOf(order.kind()),
        order.collection(),
        order.shard(),
        order.field() == null ? null : new Source(order.field(), order.value()));
  }

  /** As it reaches the judge. */
  public Summary.Muting order() {
    return new Summary.Muting(
        from,
        until,
        reason,
        kind == null ? null : kind.name(),
        collection,
        shard,
        tenant == null ? null : tenant.name(),
        tenant == null ? null : tenant.value());
  }

  /** It stays the same when the mute is ended early, and shows no key value. */
  public String id() {
    return "%08x"
        .formatted(
            (int)
                Fingerprints.of(
                    Arrays.asList(
                            from,
                            reason,
                            kind,
                            collection,
                            shard,
                            tenant == null ? null : tenant.id())
                        .toString()));
  }

  public Mute endedAt(long second) {
    return new Mute(from, Math.min(until, second), reason, kind, collection, shard, tenant);
  }

  public boolean overlaps(long start, long end) {
    return from < until && from <= end && start < until;
  }

  public boolean covers(Finding finding) {
    return (kind == null || kind == finding.kind())
        && (collection == null
            || (!finding.namespace().isEmpty()
                && NamespaceGlob.parse(collection).matches(finding.namespace())))
        && (shard == null || shard.equals(finding.symptom().shard()))
        && (tenant == null || tenantsIn(finding).anyMatch(tenant::equals));
  }

  /**
   * The history without the time of a job that is over, so that its load is no precedent and no
   * habit.
   */
  public LoadHistory unlearn(LoadHistory history) {
    boolean job =
        (kind == null || kind.isOfShard()) && from < until && until - from <= LONGEST_JOB_SECONDS;
    return job && until <= history.minutes().end() ? history.without(from, until) : history;
  }

  private static Stream<Source> tenantsIn(Finding finding) {
    Origin.Tenant named = finding.origin() == null ? null : finding.origin().tenant();
    Symptom symptom = finding.symptom();
    KeyValue value = null;
    if (symptom instanceof Symptom.HotKey hot) {
      value = hot.value();
    } else if (symptom instanceof Symptom.GrowingValue growing) {
      value = growing.value();
    } else if (symptom instanceof Symptom.LargeValue large) {
      value = large.value();
    }
    return Stream.concat(
        Stream.ofNullable(named).map(one -> new Source(one.field(), one.value())),
        Stream.ofNullable(value)
            .map(
                whole ->
                    new Source(((Symptom.OfKey) symptom).key().fields().get(0), whole.prefix(1))));
  }
}
