package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.reads.ReadSample;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.Cause.UnplacedReads.Why;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds why a shard takes more than its share, in any metric. */
record Diagnosis(ClusterFacts facts, RuleSettings settings) {
  /** An alert on sizes goes on a little below their line, and keeps its cause there. */
  private static final Strictness NEARLY = Strictness.toGoOn(0.9);

  /** Of a shard's reads, the share at each end that a named range leaves out. */
  private static final double TAIL = 0.1;

  /**
   * Null if the shard window has no load to blame.
   *
   * @param earlier the cause that the alert has named so far
   */
  @Nullable Cause causeOf(Symptom.OfShard symptom, ShardHeat heat, @Nullable Cause earlier) {
    Excess excess = Excess.behind(symptom, facts);
    if (excess == null) {
      return null;
    }
    String namespace = excess.namespace();
    Metric metric = symptom.metric();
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
            facts.sketchedRateOf(namespace, seconds),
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
        .orElseGet(() -> new Cause.HotRange(namespace));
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
