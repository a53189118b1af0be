package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.facts.reads.ReadSample;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.polls.InProgress;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.Cause.UnplacedReads.Why;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds why a shard takes more than its share, in any metric. */
record Diagnosis(ClusterFacts facts, RuleSettings settings) {
  /** An alert on sizes goes on a little below their line, and keeps its cause there. */
  private static final Strictness NEARLY = Strictness.toGoOn(0.9);

  /** Of a shard's reads, the share at each end that a named range leaves out. */
  private static final double TAIL = 0.1;

  /** As long as heat has lasted when its alert fires, by default. */
  private static final long CLIENT_SECONDS = 120;

  /** Fewer operations than this could be anybody's, by chance. */
  private static final int MIN_SIGHTINGS = 5;

  private static final int MAX_CLIENTS = 3;

  Origin originOf(Excess excess, Symptom.Reading reading) {
    SourceLoad tenant = excess.tenant();
    return new Origin(
        tenant == null
            ? null
            : new Origin.Tenant(
                tenant.source().name(),
                requireNonNull(tenant.source().value()),
                Math.min(1, tenant.byShard().on(excess.shard()) / reading.rate())),
        clientsOf(excess, reading.metric()));
  }

  /** Those with operations of the metric's kind, on the blamed collection and that shard. */
  private List<Origin.Client> clientsOf(Excess excess, Metric metric) {
    Map<List<String>, Long> seen =
        facts.catalog().polls().between(facts.now() - CLIENT_SECONDS, facts.now()).stream()
            .flatMap(poll -> poll.inProgress().stream())
            .filter(
                one ->
                    one.shard().equals(excess.shard())
                        && one.namespace().equals(excess.namespace()))
            .filter(one -> metric == Metric.BUSY_TIME || one.writes() == (metric != Metric.READS))
            .collect(
                Collectors.groupingBy(
                    one -> List.of(one.application(), one.operation()),
                    Collectors.summingLong(InProgress::seen)));
    double all = seen.values().stream().mapToLong(Long::longValue).sum();
    return seen.entrySet().stream()
        .filter(any -> all >= MIN_SIGHTINGS)
        .map(
            one ->
                new Origin.Client(one.getKey().get(0), one.getKey().get(1), one.getValue() / all))
        .sorted(
            Comparator.<Origin.Client>comparingDouble(client -> -client.share())
                .thenComparing(Origin.Client::application)
                .thenComparing(Origin.Client::operation))
        .limit(MAX_CLIENTS)
        .toList();
  }

  /**
   * @param earlier the cause that the alert has named so far
   */
  Cause causeOf(Excess excess, Metric metric, ShardHeat heat, @Nullable Cause earlier) {
    String namespace = excess.namespace();
    if (metric == Metric.WRITE_BYTES && !heat.follows(metric, NEARLY)) {
      return largeWrites(excess);
    }
    PolledLoad polled = facts.load().polled();
    boolean timeSeries = metric != Metric.WRITES && polled.timeSeries().contains(namespace);
    if (metric == Metric.BUSY_TIME) {
      // One insert into a time-series collection is often a whole batch, so its time says little.
      Optional<Cause.Slow> slow =
          new Slowness(polled, excess.shard(), heat.writes().peers())
              .of(namespace)
              .filter(found -> found.wholeShard() || !timeSeries);
      if (slow.isPresent()) {
        return slow.get();
      }
    }
    if (timeSeries) {
      return new Cause.TimeSeries(namespace);
    }
    CatalogEntry.Layout layout = facts.layoutOf(namespace);
    if (layout == null) {
      return new Cause.Unsharded(namespace);
    }
    return switch (metric) {
      case WRITES ->
          inTheWrites(
              excess,
              layout,
              earlier != null && earlier.namespace().equals(namespace) ? earlier : null);
      case READS -> inTheReads(excess, layout.pattern());
      case WRITE_BYTES, BUSY_TIME -> new Cause.HotRange(namespace);
    };
  }

  private Cause largeWrites(Excess excess) {
    WriteCounts writes =
        facts
            .load()
            .written()
            .byCollection()
            .getOrDefault(excess.namespace(), ShardCounts.NONE)
            .byShard()
            .getOrDefault(excess.shard(), WriteCounts.NONE);
    return new Cause.LargeWrites(
        excess.namespace(), (double) writes.writtenBytes() / Math.max(1, writes.sized()));
  }

  private Cause inTheWrites(Excess excess, CatalogEntry.Layout layout, @Nullable Cause earlier) {
    String namespace = excess.namespace();
    long seconds = facts.load().written().seconds();
    // Only part of the window shows a key that is this new.
    if (earlier != null && layout.since().seconds() > facts.now() - seconds) {
      return earlier;
    }
    KeyProfile longer = facts.lastProfileOf(layout);
    return ProfiledKey.of(
            layout,
            facts.sketchesOf(namespace, seconds),
            facts.ratesOf(Metric.WRITES, namespace).sum(),
            0,
            facts,
            settings)
        .map(
            key ->
                new KeyDiagnosis(
                        key.evidence(),
                        key.rules(),
                        longer == null ? key.rules() : key.rules().on(longer))
                    .causeOf(excess, earlier))
        .filter(cause -> !(cause instanceof Cause.HotRange))
        .orElseGet(() -> inTheRanges(excess, layout.pattern()));
  }

  /** Busy ranges are one tenant's if it takes enough of that collection. */
  private Cause inTheRanges(Excess excess, KeyPattern key) {
    String namespace = excess.namespace();
    SourceLoad tenant = excess.tenant();
    double rate = tenant == null ? 0 : tenant.byCollection().getOrDefault(namespace, 0.0);
    if (tenant == null || !(excess.tenantRises() || (rate > 0 && excess.isExplainedBy(rate)))) {
      return new Cause.HotRange(namespace);
    }
    KeyValue value = requireNonNull(tenant.source().value());
    double share = rate / facts.ratesOf(Metric.WRITES, namespace).sum();
    if (key.size() > 1) {
      return new Cause.HotTenant(namespace, key, value, share);
    }
    // Only a rising value is blamed before it has the share that the key rules allow.
    return excess.tenantRises()
        ? new Cause.HeavyValue(namespace, key, value, share)
        : new Cause.HotRange(namespace);
  }

  private Cause inTheReads(Excess excess, KeyPattern key) {
    String namespace = excess.namespace();
    List<CollectionDetails.Query> queries =
        Optional.ofNullable(facts.catalog().detailsOf(namespace))
            .map(CollectionDetails::queries)
            .orElse(List.of());
    if (queries.isEmpty()) {
      boolean old = !facts.shape().serverVersion().isEmpty() && !facts.shape().isAtLeast(7, 0);
      return new Cause.UnplacedReads(namespace, old ? Why.SERVER_TOO_OLD : Why.NOT_SAMPLED);
    }
    Rates reads = facts.ratesOf(Metric.READS, namespace);
    return ReadSample.of(queries, facts.routingOf(namespace), reads, Set.of(excess.shard()))
        .map(sample -> placed(excess, key, sample.on(excess.shard()), reads.sum()))
        .orElseGet(() -> new Cause.UnplacedReads(namespace, Why.SAMPLE_UNFIT));
  }

  private static Cause placed(
      Excess excess, KeyPattern key, List<ReadSample.Value> values, double allReads) {
    ReadSample.Value top =
        Collections.max(values, Comparator.comparingDouble(ReadSample.Value::rate));
    if (excess.isExplainedBy(top.rate())) {
      return new Cause.HeavyValue(excess.namespace(), key, top.value(), top.rate() / allReads);
    }
    double sum = values.stream().mapToDouble(ReadSample.Value::rate).sum();
    List<ReadSample.Value> middle = new ArrayList<>();
    double before = 0;
    for (ReadSample.Value value : values) {
      if (before + value.rate() > TAIL * sum && before < (1 - TAIL) * sum) {
        middle.add(value);
      }
      before += value.rate();
    }
    return new Cause.ReadRange(
        excess.namespace(),
        key,
        middle.get(0).position(),
        middle.get(middle.size() - 1).position(),
        middle.stream().mapToDouble(ReadSample.Value::rate).sum() / allReads);
  }
}
