package io.shardwatch.model.review;

import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.routing.CollectionDetails;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks the key: first by what rules keys out, then by targeting and evenness, then by cost. */
record Choice(Subject subject, List<Review.Key> keys, List<CollectionDetails.Query> queries) {
  /** Differences smaller than these are noise, or not worth a larger change. */
  private static final double BROADCAST_TOLERANCE = 0.2;

  private static final double BUSIEST_TOLERANCE = 1.4;

  Optional<Review.Key> best() {
    List<Review.Key> left = keys.stream().filter(key -> objectionTo(key).isEmpty()).toList();
    KeyPattern current = subject.currentKey();
    if (queries.isEmpty() && current != null) {
      left = preferring(left, key -> key.pattern().fields().get(0).equals(current.fields().get(0)));
    }
    double fewestBroadcasts = left.stream().mapToDouble(this::broadcastShare).min().orElse(0);
    left = preferring(left, key -> broadcastShare(key) <= fewestBroadcasts + BROADCAST_TOLERANCE);
    double evenest =
        left.stream().mapToDouble(key -> key.prediction().busiestShare()).min().orElse(0);
    return preferring(left, key -> key.prediction().busiestShare() <= BUSIEST_TOLERANCE * evenest)
        .stream()
        .findFirst();
  }

  /** Why a key cannot win, as a predicate for its name. */
  Optional<String> objectionTo(Review.Key key) {
    Stream<String> blocks =
        key.checks().stream()
            .filter(check -> check.result() == Review.Result.BLOCKS)
            .map(check -> "fails the check on " + check.name().toLowerCase(Locale.ROOT));
    List<String> objections =
        new ArrayList<>(
            Stream.concat(key.findings().stream().map(finding -> describe(finding, key)), blocks)
                .toList());
    double busiest = key.prediction().busiestShare();
    if (objections.isEmpty() && subject.shards().size() > 1 && busiest >= 2 * subject.maxShare()) {
      objections.add("would leave one shard with " + Figures.percent(busiest) + " of the writes");
    }
    if (scattersMainQuery(key) && !keys.stream().allMatch(this::scattersMainQuery)) {
      objections.add("sends the main query to every shard");
    }
    return objections.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", objections));
  }

  double broadcastShare(Review.Key key) {
    return Review.shareOf(queries, key.queries(), Review.Reach::broadcast);
  }

  /** The main query is the set of fields that is filtered on most often. */
  private boolean scattersMainQuery(Review.Key key) {
    Map<Set<String>, List<Integer>> byShape =
        IntStream.range(0, queries.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> queries.get(i).parsed().keySet(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return byShape.values().stream()
        .max(
            Comparator.comparingDouble(
                shape -> shape.stream().mapToDouble(i -> queries.get(i).count()).sum()))
        .filter(
            main ->
                Review.shareOf(
                        main.stream().map(queries::get).toList(),
                        main.stream().map(key.queries()::get).toList(),
                        Review.Reach::broadcast)
                    > 0.5)
        .isPresent();
  }

  private static String describe(AlertKind finding, Review.Key key) {
    return switch (finding) {
      case HOT_KEY ->
          "has one value with "
              + Figures.percent(key.heaviestShare())
              + (key.heaviestShare() > key.topValues().get(0).share()
                  ? " of the latest writes"
                  : " of the writes");
      case MONOTONIC_KEY ->
          "sends " + Figures.percent(key.edgeShare()) + " of inserts along one moving edge";
      case LOW_CARDINALITY -> "has only " + Figures.plural(key.distinctValues(), "value");
      default -> "has a value of " + Figures.bytes(key.largestValueBytes()) + ", too large to move";
    };
  }

  private static List<Review.Key> preferring(List<Review.Key> keys, Predicate<Review.Key> wanted) {
    return keys.stream().anyMatch(wanted) ? keys.stream().filter(wanted).toList() : keys;
  }
}
