package io.shardwatch.model.engine;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.keys.ReadSample;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Cause.UnplacedReads.Why;
import io.shardwatch.model.rules.Excess;
import io.shardwatch.model.rules.Slowness;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the cause of an excess in reads, written bytes or busy time. */
record MetricCauses(Catalog catalog, Moment moment, Excess excess) {
  /** One value is the cause once it explains this much of the excess. */
  private static final double MIN_EXPLAINED = 0.5;

  /** An alert on sizes goes on a little below their line, and keeps its cause there. */
  private static final Strictness NEARLY = Strictness.toGoOn(0.9);

  /** Of a shard's reads, the share at each end that a named range leaves out. */
  private static final double TAIL = 0.1;

  Cause of(Metric metric, ShardHeat heat) {
    String namespace = excess.namespace();
    if (metric == Metric.WRITE_BYTES && !heat.follows(metric, NEARLY)) {
      WriteCounts writes =
          moment
              .load()
              .byCollection()
              .getOrDefault(namespace, ShardCounts.NONE)
              .byShard()
              .getOrDefault(excess.shard(), WriteCounts.NONE);
      return new Cause.LargeWrites(
          namespace, (double) writes.writtenBytes() / Math.max(1, writes.sized()));
    }
    boolean timeSeries = moment.polled().timeSeries().contains(namespace);
    if (metric == Metric.BUSY_TIME) {
      // One insert into a time-series collection is often a whole batch, so its time says little.
      Optional<Cause.Slow> slow =
          new Slowness(moment.polled(), excess.shard(), heat.writes().peers())
              .of(namespace)
              .filter(found -> found.wholeShard() || !timeSeries);
      if (slow.isPresent()) {
        return slow.get();
      }
    }
    if (timeSeries) {
      return new Cause.TimeSeries(namespace);
    }
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, moment.time());
    if (layout == null || !layout.sharded()) {
      return new Cause.Unsharded(namespace);
    }
    return metric == Metric.READS ? ofReads(layout.pattern()) : new Cause.HotRange(namespace);
  }

  private Cause ofReads(KeyPattern key) {
    String namespace = excess.namespace();
    List<CollectionDetails.Query> queries =
        Optional.ofNullable(catalog.detailsOf(namespace))
            .map(CollectionDetails::queries)
            .orElse(List.of());
    if (queries.isEmpty()) {
      boolean old = !moment.shape().serverVersion().isEmpty() && !moment.shape().isAtLeast(7, 0);
      return new Cause.UnplacedReads(namespace, old ? Why.SERVER_TOO_OLD : Why.NOT_SAMPLED);
    }
    Rates reads = Rates.free(moment.metrics().byShard(Metric.READS, namespace));
    return ReadSample.of(
            queries,
            Subject.Home.of(namespace, catalog, moment.time(), moment.now()),
            reads,
            Set.of(excess.shard()))
        .map(sample -> placed(key, sample.on(excess.shard()), reads.sum()))
        .orElseGet(() -> new Cause.UnplacedReads(namespace, Why.SAMPLE_UNFIT));
  }

  private Cause placed(KeyPattern key, List<ReadSample.Value> values, double allReads) {
    ReadSample.Value top =
        Collections.max(values, Comparator.comparingDouble(ReadSample.Value::rate));
    if (top.rate() >= MIN_EXPLAINED * excess.rate()) {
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
