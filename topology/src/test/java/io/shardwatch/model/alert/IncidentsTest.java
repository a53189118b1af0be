package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.IncidentJson;
import io.shardwatch.model.engine.JudgeState;
import io.shardwatch.model.engine.JudgeStore;
import io.shardwatch.model.engine.JudgeView;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import io.shardwatch.store.EncodedShelves;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IncidentsTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders =
      cluster.sharded("db.orders", "{k: 1}").stores(80, 0, 4000).writes(160, 0, 4000);

  @Test
  void aHotShardAndTheKeyBehindItAreOneIncidentThatEndsWithItsLastAlert() {
    orders.writes(200, 1500, 1501);
    Plan plan = cluster.play(215).planOf(orders);
    JsonNode open = json(cluster.incidents().get(0));
    cluster.carryOut(plan);
    cluster.play(240);

    assertThat(open.path("state").asText()).isEqualTo("open");
    assertThat(open.has("outcome")).isFalse();
    assertThat(open.at("/plan/id").asText()).isEqualTo(plan.id());
    assertThat(cluster.published())
        .extracting(Alert::incident)
        .containsOnly(open.path("id").asText());
    assertThat(cluster.incidents()).hasSize(1);
    JsonNode past = json(cluster.incidents().get(0));
    assertThat(past.path("id").asText()).matches("20270115-080\\d{3}-[0-9a-f]{8}");
    assertThat(
            Stream.of(
                "/state",
                "/severity",
                "/namespace",
                "/cause",
                "/shards/0",
                "/outcome/reason",
                "/plan/progress"))
        .map(path -> past.at(path).asText())
        .containsExactly("resolved", "warning", "db.orders", "hot_key", "shard1", "fixed", "done");
    assertThat(past.path("alerts").findValuesAsText("state"))
        .containsExactly("resolved", "resolved", "resolved");
    assertThat(past.path("timeline")).hasSameSizeAs(cluster.published());
    assertThat(past.path("endedAt"))
        .isEqualTo(past.path("timeline").get(past.path("timeline").size() - 1).path("at"));
  }

  @Test
  void shardsHeatedByOneCollectionShareAnIncidentAndOtherTroubleDoesNot() {
    orders.writes(200, 200, 700).writes(200, 1200, 1700);
    cluster.sharded("db.notes", "{k: 1}").writes(5, 3500, 3501);

    assertThat(cluster.play(260).incidents())
        .map(
            incident -> incident.alerts().stream().map(Alert::subject).distinct().sorted().toList())
        .containsExactlyInAnyOrder(List.of("shard0", "shard1"), List.of("db.notes"));
  }

  @Test
  void aFlaggedChunkIsNotTheIncidentOfBusyRangesInTheSameCollection() {
    orders.flagged.add(new KeyRange(ModelCollection.at(3100), ModelCollection.at(3200)));
    orders.writes(200, 1200, 1700);

    assertThat(cluster.play(260).incidents())
        .map(incident -> incident.lead().kind())
        .containsExactlyInAnyOrder(AlertKind.HOT_SHARD, AlertKind.JUMBO_FORECAST);
  }

  @Test
  void onRatesAForecastAndItsHeatAreOneIncidentAndEachShardHasItsOwn() {
    List<RateSeries.Row> rows =
        IntStream.range(0, 70)
            .mapToObj(
                minute ->
                    new RateSeries.Row(
                        ModelCluster.START + 60L * minute,
                        new double[] {
                          30, 30, 30, 30 + 2 * Math.max(0, minute - 20), minute < 50 ? 30 : 200
                        }))
            .toList();

    assertThat(
            RateReplay.of(
                    new RateSeries(List.of("a", "b", "c", "d", "e"), rows), RuleSettings.DEFAULT)
                .alerts()
                .stream()
                .collect(
                    Collectors.groupingBy(
                        Alert::incident,
                        Collectors.mapping(alert -> alert.id("c"), Collectors.toSet())))
                .values())
        .containsExactlyInAnyOrder(
            Set.of("c/hot_shard_forecast/d", "c/hot_shard/d"), Set.of("c/hot_shard/e"));
  }

  @Test
  void aStatusHasTheOpenIncidentsAndOneThatHasSinceEndedIsListedOnce() {
    orders.writes(200, 1500, 1501);
    Plan plan = cluster.play(215).planOf(orders);
    List<Incident> open = cluster.status().incidents();
    assertThat(open).hasSize(1).isEqualTo(cluster.incidents());

    cluster.carryOut(plan);
    cluster.play(240);

    assertThat(cluster.status().incidents()).isEmpty();
    assertThat(cluster.view().withPast(List.of(), 3))
        .extracting(Incident::id)
        .containsExactly(open.get(0).id());
    assertThat(cluster.view().withPast(open, 3)).isEqualTo(open);
  }

  @Test
  void theStoreKeepsTheLast200IncidentsAndBothEndsOfALongTimeline() {
    var shelves = new EncodedShelves();
    var store = new JudgeStore(shelves);
    Consumer<Alert> record =
        change -> {
          Incidents after = Incidents.group(store.state().incidents(), List.of(change));
          store.save(new JudgeState(AlertSet.NONE, PlanSet.NONE, after.open()), after.ended());
        };
    var finding =
        new Finding(
            Severity.WARNING,
            new Symptom.HotShard(new Symptom.Reading("a", 9, null, null, 5)),
            null);
    for (long since = 1000; since <= 205_000; since += 1000) {
      record.accept(Alert.bare(Alert.Change.FIRED, since, since, finding));
      for (int i = 1; since == 205_000 && i <= 150; i++) {
        record.accept(Alert.bare(Alert.Change.UPDATED, since + i, since, finding));
      }
      record.accept(Alert.bare(Alert.Change.RESOLVED, since + 500, since, finding));
    }

    List<Incident> kept =
        new JudgeView(RuleSettings.DEFAULT, new Catalog(), Scope.ALL, shelves)
            .withPast(List.of(), Integer.MAX_VALUE);
    assertThat(kept).extracting(Incident::since).hasSize(200).startsWith(205_000L).endsWith(6000L);
    assertThat(kept.get(0).omitted()).isEqualTo(52);
    assertThat(kept.get(0).timeline())
        .extracting(Incident.Event::at)
        .hasSize(100)
        .startsWith(205_000L)
        .containsSequence(205_019L, 205_072L)
        .endsWith(205_500L);
  }

  private static JsonNode json(Incident incident) {
    return IncidentJson.of(incident, "c", alert -> alert);
  }
}
