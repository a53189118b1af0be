package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.Precedents;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.trend.Precedent;
import io.shardwatch.model.facts.trend.Trend;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.facts.window.KeyWindows;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.List;
import java.util.Optional;

/** A collection's present shard key over its latest writes, ready for the key rules. */
public record ProfiledKey(
    CatalogEntry.Layout layout, KeyEvidence evidence, Trend trend, KeyRules rules) {
  /**
   * Empty without writes under the present key.
   *
   * @param rate the writes per second behind the sketches
   * @param averageShardRate an average shard's writes per second, over all collections
   */
  public static Optional<ProfiledKey> of(
      CatalogEntry.Layout layout,
      KeyWindows.Sketches sketches,
      double rate,
      double averageShardRate,
      ClusterFacts facts,
      RuleSettings settings) {
    List<KeySketch> steps = sketches.under(layout);
    if (steps.isEmpty()) {
      return Optional.empty();
    }
    String namespace = layout.namespace();
    KeyLimits limits = settings.keysOf(namespace);
    int shards = facts.shape().shardsAvailableTo(layout);
    double limit = limits.maxShare(shards);
    KeyProfile last = facts.lastProfileOf(layout);
    Precedent precedent =
        Precedents.of(last == null ? null : last.inserts().edge())
            .or(Precedents.of(() -> facts.catalog().sampleOf(namespace), limit));
    KeyEvidence evidence = KeyEvidence.tracked(steps);
    Trend trend = evidence.trend(limit, precedent).asPlacedOn(shards);
    StoredValues stored = facts.storedValuesOf(layout);
    return Optional.of(
        new ProfiledKey(
            layout,
            evidence,
            trend,
            new KeyRules(
                limits,
                namespace,
                evidence.profile(rate, trend),
                shards,
                averageShardRate,
                trend.passingValues(),
                stored == null ? 0 : stored.distinct())));
  }

  public KeyStatus status() {
    return new KeyStatus(
        layout.namespace(),
        rules.profile(),
        rules.hasEnoughWrites(Strictness.TO_FIRE),
        trend.direction(evidence.source().inserts(), rules.maxShare()));
  }
}
