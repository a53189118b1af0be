package io.shardwatch.model.review;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.routing.CollectionDetails;
import io.shardwatch.model.trend.Direction;
import io.shardwatch.model.trend.Edge;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries one key on the traffic and the queries. */
record KeyTrial(Subject subject, KeyEvidence evidence, List<CollectionDetails.Query> queries) {

  private static final int MIN_ROWS_TO_PREDICT = 500;
  private static final double CLEARLY_BETTER = 0.05;

  /** Chance rarely gives a squared difference of more than this multiple of its mean. */
  private static final double CHANCE_MARGIN = 3;

  /** A sampled share must pass the limit by this factor to overrule a counted one. */
  private static final double SAMPLE_MARGIN = 1.15;

  Review.Key report(Review.Origin origin) {
    KeyPattern key = evidence.pattern();
    KeyEvidence.Values values = evidence.values();
    Edge edge = evidence.edge().orElse(null);
    boolean moves = edge != null && edge.share() >= subject.maxShare();
    CollectionDetails.Sizes sizes = subject.sizes();
    double largest =
        values.largestByteShare()
            * (sizes == null
                ? evidence.source().wholeKey().frequent().insertedBytes()
                : sizes.dataBytes());

    double laterShare = laterTopShare();
    double topShare = values.top().get(0).share();
    double heaviest =
        topShare < subject.maxShare() && laterShare >= SAMPLE_MARGIN * subject.maxShare()
            ? laterShare
            : topShare;

    Map<AlertKind, Boolean> raises =
        new EnumMap<>(
            Map.of(
                AlertKind.HOT_KEY,
                heaviest >= subject.maxShare(),
                AlertKind.MONOTONIC_KEY,
                moves,
                AlertKind.LOW_CARDINALITY,
                !moves
                    && values.distinct()
                        < subject.limits().valuesPerShard() * subject.shards().size(),
                AlertKind.JUMBO_FORECAST,
                largest > 2.0 * subject.storage().chunkSizeBytes()
                    && topShare * evidence.source().writes() > 2));
    Direction direction = Direction.of(evidence.source().inserts(), edge, subject.maxShare());

    Review.Prediction prediction = predict(evidence.smoothed(), 1);
    Placement placement =
        origin == Review.Origin.CURRENT
            ? requireNonNull(subject.current())
            : new Split(prediction.splitPoints(), prediction.owners());
    List<Review.Reach> reaches =
        queries.stream()
            .map(new Targeting(key, placement, subject.shards().size())::reachOf)
            .toList();
    return new Review.Key(
        key,
        origin,
        (double) evidence.source().writes() / subject.traffic().writes(),
        values.distinct(),
        values.estimated(),
        values.top(),
        heaviest,
        direction,
        edge == null ? 0 : edge.share(),
        raises.keySet().stream().filter(kind -> raises.getOrDefault(kind, false)).toList(),
        largest,
        prediction,
        reaches,
        new Checks(subject, evidence, queries, reaches).all());
  }

  /**
   * If the load has shifted, a split of the early writes fails under any ranged key, though a new
   * split would do. So this goes on to the later half, and so on, while that predicts clearly
   * better. A moving edge fails at every scale.
   */
  private Review.Prediction predict(List<Point> sample, double shareOfWrites) {
    Review.Prediction whole = splitEarlierRouteLater(sample, shareOfWrites);
    boolean even = whole.busiestShare() < 1.0 / subject.shards().size() + CLEARLY_BETTER;
    if (even || shareOfWrites / 2 * evidence.sample().size() < MIN_ROWS_TO_PREDICT) {
      return whole;
    }
    Review.Prediction lately = predict(Point.laterHalf(sample), shareOfWrites / 2);
    return lately.busiestShare() < whole.busiestShare() - CLEARLY_BETTER ? lately : whole;
  }

  /** Judged on writes that the split has not seen, so that a rising key scores as it behaves. */
  private Review.Prediction splitEarlierRouteLater(List<Point> sample, double shareOfWrites) {
    List<String> shards = subject.shards();
    List<Point> later = Point.laterHalf(sample);
    Split planned =
        Split.balancing(sample, shards).movingLeast(sample, shards, point -> point.row().shard());
    Split tried =
        Split.balancing(
            sample.subList(0, sample.size() - later.size()),
            Stream.concat(planned.owners().stream(), shards.stream()).distinct().toList());
    Function<ToDoubleFunction<Point>, Map<String, Double>> shares =
        weight ->
            withoutNoise(
                Point.shares(later, tried, shards, weight),
                Point.shares(sample, planned, shards, weight),
                shareOfWrites * evidence.sample().size());
    return new Review.Prediction(
        shares.apply(Point::writes),
        shares.apply(Point::insertedBytes),
        planned.points(),
        planned.owners(),
        shareOfWrites);
  }

  /** A value that has been heavy for the latest quarter of the writes is no passing batch. */
  private double laterTopShare() {
    List<Point> half = Point.laterHalf(evidence.sample());
    return Stream.of(half, Point.laterHalf(half))
        .filter(points -> points.size() >= MIN_ROWS_TO_PREDICT)
        .mapToDouble(
            points -> {
              Collection<Double> byValue =
                  points.stream()
                      .collect(
                          Collectors.groupingBy(
                              Point::position, Collectors.summingDouble(Point::writes)))
                      .values();
              return Collections.max(byValue)
                  / byValue.stream().mapToDouble(Double::doubleValue).sum();
            })
        .max()
        .orElse(0);
  }

  /**
   * Two halves of a sample differ by chance alone. Only what exceeds that is drift, and only drift
   * will take the shares away from those that the final split plans.
   */
  private static Map<String, Double> withoutNoise(
      Map<String, Double> heldOut, Map<String, Double> planned, double rows) {
    double chance =
        CHANCE_MARGIN
            * 4
            / rows
            * planned.values().stream().mapToDouble(share -> share * (1 - share)).sum();
    double seen =
        heldOut.entrySet().stream()
            .mapToDouble(
                shard -> Math.pow(shard.getValue() - planned.getOrDefault(shard.getKey(), 0.0), 2))
            .sum();
    double drift = seen <= chance ? 0 : 1 - chance / seen;
    Map<String, Double> shares = new TreeMap<>(heldOut);
    shares.replaceAll(
        (shard, share) -> drift * share + (1 - drift) * planned.getOrDefault(shard, 0.0));
    return shares;
  }
}
