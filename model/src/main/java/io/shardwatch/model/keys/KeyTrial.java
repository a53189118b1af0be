package io.shardwatch.model.keys;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.evidence.KeyEvidence;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.Precedents;
import io.shardwatch.model.facts.evidence.SampledValues;
import io.shardwatch.model.facts.evidence.Smoothing;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.facts.reads.Targeting;
import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.trend.Precedent;
import io.shardwatch.model.facts.trend.Trend;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.rules.KeyRules;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.summary.sketch.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries one key on the traffic and the queries, by the rules that raise alerts. */
record KeyTrial(KeyBench bench, KeyEvidence evidence) {
  /** A sampled share must pass the limit by this factor to overrule a counted one. */
  private static final Strictness FOR_A_SAMPLE = new Strictness(false, 1.15);

  /** Keeping values whole is worth this much more than an even share of the writes, at most. */
  private static final double MAX_UNEVEN = 1.25;

  /** With these, chance moves a shard's share by half a point at most. */
  private static final int SMOOTH_POINTS = 8000;

  private record Split(Trial.Prediction writes, @Nullable QueryLoad queries) {
    double load() {
      return Trial.loadOf(writes, queries);
    }
  }

  Trial run(Trial.Origin origin) {
    CollectionEvidence collection = bench.collection();
    KeyPattern key = evidence.pattern();
    boolean current = origin == Trial.Origin.CURRENT;
    int shards = collection.shards().size();
    double limit = collection.maxShare();
    List<Point> sample = evidence.sample();
    Precedent stored = Precedents.of(collection::sample, limit);
    Trend anywhere = evidence.trend(limit, stored);
    Trend trend = current ? anywhere.asPlacedOn(shards) : anywhere;
    KeyProfile profile = evidence.profile(collection.traffic().rate(), trend);
    Optional<StoredValues> values = collection.valuesUnder(key);
    var rules =
        new KeyRules(
            collection.limits().withoutMinimums(),
            collection.namespace(),
            profile,
            shards,
            0,
            trend.passingValues(),
            values.map(StoredValues::distinct).orElse(0));
    Split split = bestSplit(sample, trend.heads(limit));
    Trial.Prediction afresh = split.writes;
    var targeting =
        new Targeting(key, current ? collection.placement() : afresh.placement(), shards);
    ValueSize size = values.flatMap(found -> found.over(0).stream().findFirst()).orElse(null);
    // Without a sample, the stored data is taken to be like the inserts.
    double unsampled = values.isPresent() ? 0 : evidence.largestByteShare() * totalBytes();
    double largest = size == null ? unsampled : size.bytes();
    Traffic.Export export = collection.traffic().export();
    boolean unordered =
        export != null && export.isUnordered() && export.source() == Traffic.Source.STORED;
    Direction direction = trend.direction(profile.inserts().count(), limit);
    return new Trial(
        origin,
        evidence,
        profile,
        bench.table().coverageOf(key),
        direction == Direction.NONE && unordered ? Direction.UNKNOWN : direction,
        symptoms(rules, sample),
        size,
        largest,
        largest / Math.max(1, totalBytes()),
        (size == null ? largest : size.firmBytes()) > collection.storage().unmovableBytes(),
        !current && evidence.passingShare(limit, stored) >= limit,
        current ? asPlaced(afresh, sample, trend) : afresh,
        split.queries,
        targeting.reachesOf(bench.queries()),
        new Checks(collection, evidence).all());
  }

  /**
   * A bound inside a tenant evens the writes out, but sends that tenant's queries to two shards.
   */
  private Split bestSplit(List<Point> sample, Map<Long, Row> heads) {
    KeyPattern key = evidence.pattern();
    List<Point> smooth =
        Smoothing.ofWrites(
            sample, key, !evidence.unseen().isEmpty(), bench.rough() ? 0 : SMOOTH_POINTS);
    IntFunction<Split> cutOn =
        fields -> {
          Trial.Prediction writes =
              new Backtest(bench.collection(), key, sample.size(), heads, fields)
                  .predict(fields == key.size() ? smooth : sample, 1);
          var targeting =
              new Targeting(key, writes.placement(), bench.collection().shards().size());
          return new Split(
              writes, QueryLoad.of(bench.collection().queries(), targeting, sample).orElse(null));
        };
    Split best = cutOn.apply(key.size());
    for (int fields = key.size() - 1;
        fields > 0 && best.load() > Ranking.SAME_LOAD * leastLoadOf(best);
        fields--) {
      Split whole = cutOn.apply(fields);
      if (whole.load() < best.load()
          && whole.writes.busiestShare() <= MAX_UNEVEN * whole.writes.leastPossibleShare()) {
        best = whole;
      }
    }
    return best;
  }

  /** With the same writes, and no query that reaches a shard more than it must. */
  private static double leastLoadOf(Split split) {
    return split.queries == null
        ? split.load()
        : (split.writes.attainableShare()
                + split.queries.leastShare(split.writes.leastPossibleShare()))
            / 2;
  }

  /** Writes that followed an edge count where it is now, though their ranges may have moved on. */
  private Trial.Prediction asPlaced(Trial.Prediction afresh, List<Point> sample, Trend trend) {
    List<Point> later = Point.latest(sample, afresh.shareOfWrites() / 2);
    Map<Long, Row> heads = trend.heads(0);
    Function<Point, String> shardOf =
        point -> heads.getOrDefault(point.row().draw(), point.row()).shard();
    return afresh.showing(
        Point.shares(later, shardOf, bench.collection().shards(), Point::writes),
        Point.shares(later, shardOf, bench.collection().shards(), Point::insertedBytes));
  }

  private static List<Symptom.OfKey> symptoms(KeyRules rules, List<Point> sample) {
    // A value that has been heavy for the latest quarter of the writes is no passing batch.
    Stream<Verdict> lately =
        Stream.of(Point.latest(sample, 0.5), Point.latest(sample, 0.25))
            .filter(points -> points.size() >= Backtest.MIN_ROWS)
            .map(points -> rules.hotKey(SampledValues.top(points).get(0), FOR_A_SAMPLE));
    Stream<Verdict> hotKey =
        Stream.concat(Stream.of(rules.hotKey(Strictness.TO_FIRE)), lately)
            .filter(Verdict.Holds.class::isInstance)
            .limit(1);
    return Stream.concat(
            hotKey,
            Stream.of(
                rules.monotonicKey(Strictness.TO_FIRE), rules.lowCardinality(Strictness.TO_FIRE)))
        .filter(Verdict.Holds.class::isInstance)
        .map(verdict -> (Symptom.OfKey) ((Verdict.Holds) verdict).symptom())
        .toList();
  }

  private long totalBytes() {
    CollectionDetails.Sizes sizes = bench.collection().details().sizes();
    Traffic.Export export = bench.collection().traffic().export();
    if (sizes != null) {
      return sizes.dataBytes();
    }
    return export != null && export.bytes() > 0
        ? export.bytes()
        : evidence.source().wholeKey().frequent().insertedBytes();
  }
}
