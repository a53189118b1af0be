package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.facts.evidence.ValueSize;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Alerts and reviews start from what was stored before the monitor came. A chunk is 1 MB. */
class StoredSizesTest {
  private static final double MEGABYTE = 1 << 20;

  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders = cluster.sharded("db.orders", "{k: 1}").stores(8, 0, 4000);

  @Test
  void aFlaggedTenantIsNamedAtOnceWithItsShardAndItsSize() {
    orders.stores(12, 1500, 1501).writes(20, 0, 4000).writes(1, 1500, 1501);
    orders.flagged.add(new KeyRange(ModelCollection.at(1500), ModelCollection.at(1501)));

    Symptom.LargeValue found = largeValue(cluster.play(200));

    assertThat(found.value()).isEqualTo(ModelCollection.at(1500));
    assertThat(found.shard()).isEqualTo("shard1");
    assertThat(found.bytes()).isCloseTo(12 * MEGABYTE, within(found.margin()));
    assertThat(found.margin()).isLessThan(0.05 * found.bytes());
    assertThat(found.expectation()).isNull();
    assertThat(AlertJson.of(cluster.firing().get(0), "c").path("summary").asText())
        .startsWith("{k: 1500} holds 12 MB (from a sample, ± ")
        .contains("on shard1; it has passed 2.0 MB", "flagged 1 chunk");
    assertThat(AlertJson.of(cluster.firing().get(0), "c", KeyValues.hidden()).toString())
        .doesNotContain("1500");
    assertThat(Reviewer.review(cluster.reviewInput(orders)).plan().cure()).isEqualTo(Remedy.REFINE);
  }

  @Test
  void theTimeToGoCountsWhatTheValueHeldBefore() {
    orders.writes(20, 0, 4000).writes(2, 1500, 1501);
    orders.probes = measured(1500, 1.9);

    Symptom.LargeValue found = largeValue(cluster.play(200));

    // The inserts have 20 bytes each, and alone would not fire for another hour.
    assertThat(found.expectation().at() - ModelCluster.START)
        .isCloseTo(Math.round(0.1 * MEGABYTE / 40), withinPercentage(10));
  }

  @Test
  void aFlaggedChunkWhoseValueTheSampleMissedIsRefinedAndNotSplit() {
    orders.writes(20, 0, 1000).writes(60, 2000, 4000).writes(20, 1000, 1400);
    orders.flagged.add(new KeyRange(ModelCollection.at(4500), ModelCollection.at(4501)));
    orders.probes = measured(4500, 3);

    assertThat(largeValue(cluster.play(200)).basis()).isEqualTo(ValueSize.Basis.MEASURED);
    assertThat(cluster.planOf(orders).cure()).isEqualTo(Remedy.REFINE);
  }

  @Test
  void anIdleCollectionIsReviewedOnItsStoredDocuments() {
    orders.stores(12, 1500, 1501);

    JsonNode review = ReviewJson.of(Reviewer.review(cluster.play(20).reviewInput(orders)));

    assertThat(review.path("verdict").asText()).isEqualTo("refine");
    assertThat(review.path("basis").asText()).startsWith("a sample of 2,000 stored documents");
    assertThat(review.at("/keys/0/largestValue/value/k").asInt()).isEqualTo(1500);
    assertThat(review.at("/keys/0/largestValue/shard").asText()).isEqualTo("shard1");
    assertThat(review.at("/plan/predicted").valueStream()).allMatch(rate -> rate.asDouble() == 0);
  }

  @Test
  void oneBusyTenantDoesNotMakeAKeyWithManyStoredValuesCoarse() {
    orders.writes(20, 1500, 1501);
    cluster.sharded("db.tickets", "{k: 1}").stores(0.5, 0, 5).writes(20, 1, 2);

    assertThat(cluster.play(400).firing())
        .filteredOn(alert -> alert.kind() == AlertKind.LOW_CARDINALITY)
        .extracting(
            Alert::subject, alert -> ((Symptom.FewValues) alert.finding().symptom()).values())
        .containsExactly(tuple("db.tickets", 5L));
  }

  private StoredSample.Probes measured(int value, double megabytes) {
    return new StoredSample.Probes(
        orders.key,
        List.of(
            new StoredSample.Measured(
                ModelCollection.at(value), Math.round(megabytes * MEGABYTE), 0, false)));
  }

  private static Symptom.LargeValue largeValue(ModelCluster played) {
    assertThat(played.firing()).extracting(Alert::kind).containsExactly(AlertKind.JUMBO_FORECAST);
    return (Symptom.LargeValue) played.firing().get(0).finding().symptom();
  }
}
