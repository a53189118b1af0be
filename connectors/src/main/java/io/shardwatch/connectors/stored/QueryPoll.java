package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * Holds the sampled queries of all collections, and says when to read them again. Each read scans
 * every sample in the cluster, so the pause grows with what the last one cost.
 */
final class QueryPoll {
  private static final long ANALYZERS_EVERY_SECONDS = 10;
  private static final long MIN_PAUSE_SECONDS = 60;
  private static final long MAX_PAUSE_SECONDS = Duration.ofHours(12).toSeconds();

  /** The usual pause, as a multiple of the time that a scan takes. */
  private static final int PAUSE_PER_SCAN = 200;

  /** The least such multiple. Someone who has just turned sampling on is waiting for a plan. */
  private static final int LEAST_PAUSE_PER_SCAN = 10;

  /** By then the shards, which store their samples every 90 s, have stored the last. */
  private static final long LAST_SAMPLE_SECONDS = 180;

  /** What a scan was asked for. With any change to this, the next is due soon. */
  private record Wanted(Watched collection, Reads.Analyzer analyzer) {}

  private final Reads reads;
  private final LongSupplier clock;

  private Reading<Map<String, List<Query>>> latest = Reading.notYet();
  private Set<Wanted> scanned = Set.of();
  private long analyzersDueAt = Long.MIN_VALUE;
  private long scanDueAt = Long.MIN_VALUE;
  private long earliestScanAt = Long.MIN_VALUE;

  /**
   * @param clock in milliseconds; it never goes back
   */
  QueryPoll(Reads reads, LongSupplier clock) {
    this.reads = reads;
    this.clock = clock;
  }

  Reading<List<Query>> of(String namespace) {
    Map<String, List<Query>> all = latest.value();
    return new Reading<>(
        all == null ? null : all.getOrDefault(namespace, List.of()), latest.failed());
  }

  void advance(Map<String, Watched> collections) {
    long now = Math.floorDiv(clock.getAsLong(), 1000);
    if (collections.isEmpty() || now < Math.max(analyzersDueAt, earliestScanAt)) {
      return;
    }
    analyzersDueAt = now + ANALYZERS_EVERY_SECONDS;
    Reading<List<Reads.Analyzer>> analyzers = Reading.of(reads::analyzers);
    List<Reads.Analyzer> known = analyzers.value();
    if (known == null) {
      latest = new Reading<Map<String, List<Query>>>(null, analyzers.failed()).or(latest);
      return;
    }
    Set<Wanted> wanted =
        known.stream()
            .filter(analyzer -> collections.containsKey(analyzer.namespace()))
            .map(
                analyzer ->
                    new Wanted(requireNonNull(collections.get(analyzer.namespace())), analyzer))
            .collect(Collectors.toSet());
    if (now >= scanDueAt || !wanted.equals(scanned)) {
      scan(wanted);
    }
  }

  private void scan(Set<Wanted> wanted) {
    long start = clock.getAsLong();
    Reading<Map<String, List<Query>>> reading =
        Reading.of(() -> reads.queries(wanted.stream().map(Wanted::collection).toList()));
    long end = clock.getAsLong();
    latest = reading.or(latest);
    scanned = wanted;
    double cost = (end - start) / 1000.0;
    long leastPause = (long) (LEAST_PAUSE_PER_SCAN * cost);
    long sinceAChange = secondsSinceAChange(wanted);
    boolean growing =
        sinceAChange < LAST_SAMPLE_SECONDS || wanted.stream().anyMatch(one -> one.analyzer.on());
    long pause =
        growing || reading.failed()
            ? Math.min((long) (PAUSE_PER_SCAN * cost), sinceAChange)
            : MAX_PAUSE_SECONDS;
    earliestScanAt = Math.floorDiv(end, 1000) + leastPause;
    scanDueAt =
        Math.floorDiv(end, 1000) + Math.min(MAX_PAUSE_SECONDS, Math.max(MIN_PAUSE_SECONDS, pause));
  }

  private long secondsSinceAChange(Set<Wanted> wanted) {
    ClusterTime now = Reading.of(reads::now).value();
    long changedAt = wanted.stream().mapToLong(one -> one.analyzer.changedAt()).max().orElse(0);
    return now == null ? 0 : now.seconds() - changedAt;
  }
}
