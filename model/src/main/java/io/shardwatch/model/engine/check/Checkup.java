package io.shardwatch.model.engine.check;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.FeedExcerpt;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.rules.Severity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a check.
 *
 * @param alerts the findings of the alerts' kinds, each with its collection's plan
 * @param plans by collection, also for those that have only an imbalance
 * @param blind with the collections that each reason applies to; none for the whole cluster
 */
public record Checkup(
    ClusterShape shape,
    FeedExcerpt excerpt,
    Status status,
    List<Alert> alerts,
    List<Imbalance> imbalances,
    Map<String, Advice> plans,
    List<Seen> collections,
    Map<BlindSpot, List<String>> blind) {

  /**
   * What was read of one collection.
   *
   * @param key null if it is not sharded
   * @param values null without a key or a sample
   * @param measured how many values were probed
   */
  public record Seen(
      String namespace,
      @Nullable KeyPattern key,
      @Nullable Long bytes,
      int sampled,
      int measured,
      @Nullable StoredValues values,
      long writes) {}

  public Optional<Severity> worst() {
    return Stream.concat(
            alerts.stream().map(alert -> alert.finding().severity()),
            imbalances.stream().map(Imbalance::severity))
        .max(Comparator.naturalOrder());
  }
}
