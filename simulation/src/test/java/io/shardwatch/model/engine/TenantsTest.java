package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.ForecastText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.forecast.NoTrend;
import io.shardwatch.simulation.Scenario;
import java.util.List;
import java.util.Map;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;

/** Four shards, of which the first holds the tenants from 0 to 249. */
class TenantsTest {
  private static final String KEY = "{t: 1, k: 1}";
  private static final String OTHERS =
      "{rate: 120, fields: {t: between 0 999, k: between 0 999999}}";

  private static String tenant(int id, String rate) {
    return "{rate: %s, fields: {t: one-of %d, k: between 0 999999}}".formatted(rate, id);
  }

  private static Played played(RuleSettings settings, String... collections) {
    return Played.of(
        Scenario.parse(
            "{shards: 4, duration: 6m, collections: [%s]}"
                .formatted(String.join(", ", collections))),
        settings,
        write -> write);
  }

  private static String collection(String name, String field, String... flows) {
    return "{name: %s, key: '{%s: 1, k: 1}', writes: [%s]}"
        .formatted(name, field, String.join(", ", flows).replace("{t:", "{" + field + ':'));
  }

  @Test
  void aTenantThatHeatsAShardUnderAKeyThatCanDivideItIsNamed() {
    Alert alert = Played.of(KEY, "6m", OTHERS, tenant(7, "120")).first(AlertKind.HOT_SHARD);

    ObjectNode json = AlertJson.of(alert, "c");
    assertThat(json.path("cause").asText()).isEqualTo("hot_tenant");
    assertThat(json.path("summary").asText())
        .containsPattern("the tenant \\{t: 7} takes (49|50|51)% of the writes to app.c");
    assertThat(json.at("/tenant/field").asText()).isEqualTo("t");
    assertThat(json.at("/tenant/value").asInt()).isEqualTo(7);
    assertThat(json.at("/tenant/share").asDouble()).isCloseTo(0.8, within(0.03));
  }

  @Test
  void whereKeyValuesAreHiddenSoIsTheTenant() {
    Alert alert = Played.of(KEY, "6m", OTHERS, tenant(177, "120")).first(AlertKind.HOT_SHARD);

    ObjectNode json = AlertJson.of(alert, "c", KeyValues.hidden());
    assertThat(json.at("/tenant/value").asText()).isEqualTo(KeyValues.HIDDEN);
    assertThat(json.path("summary").asText()).contains(KeyValues.HIDDEN).doesNotContain("t: 177");
  }

  @Test
  void manySmallTenantsAreBusyRangesAndNoneIsNamed() {
    Alert alert =
        Played.of(KEY, "6m", OTHERS, "{rate: 120, fields: {t: between 0 19, k: between 0 999999}}")
            .first(AlertKind.HOT_SHARD);

    assertThat(alert.finding().causeKind()).isEqualTo(Cause.Kind.HOT_RANGE);
    assertThat(AlertJson.of(alert, "c").has("tenant")).isFalse();
  }

  @Test
  void theTenantThatIsRisingIsNamedAndNotAHeavierOneBesideIt() {
    Alert alert =
        Played.of(
                "{t: 1}",
                "45m",
                "{rate: 400, fields: {t: between 0 999}}",
                "{rate: 30, wander: 0.3, fields: {t: one-of 3}}",
                "{rate: {20m: 2, 60m: 80}, fields: {t: one-of 7}}")
            .first(AlertKind.HOT_SHARD_FORECAST);

    assertThat(Played.summaryOf(alert))
        .contains("The load of {t: 7} has been rising")
        .doesNotContain("t: 3");
    assertThat(AlertJson.of(alert, "c").at("/tenant/value").asInt()).isEqualTo(7);
  }

  @Test
  void aNeighboursBurstOverTheLineDoesNotCancelAForecastThatIsAboutToFire() {
    Played played =
        Played.of(
            KEY,
            "18m",
            OTHERS,
            tenant(7, "{0m: 1, 20m: 45}"),
            tenant(3, "{0s: 0, 1s: 12, 60s: 12, 61s: 0, repeat: 3m}"));

    Alert forecast = played.first(AlertKind.HOT_SHARD_FORECAST);
    assertThat(Played.summaryOf(forecast))
        .contains("The load of {t: 7} has been rising", "is over the hot line");
    assertThat(played.first(AlertKind.HOT_SHARD).at() - forecast.at()).isGreaterThan(180);
  }

  @Test
  void aTenantsWritesAddUpOverItsCollectionsAndWithinItsMargin() {
    SourceLoad busiest =
        played(
                RuleSettings.DEFAULT,
                collection("app.a", "t", OTHERS, tenant(7, "20")),
                collection("app.b", "t", OTHERS, tenant(7, "10")))
            .status()
            .tenants()
            .listed()
            .get(0);

    assertThat(busiest.source()).isEqualTo(new Source("t", KeyValue.of(new BsonInt32(7))));
    assertThat(busiest.byCollection()).containsOnlyKeys("app.a", "app.b");
    assertThat(busiest.byShard().total()).containsOnlyKeys("shard0");
    assertThat(busiest.rate()).isCloseTo(30, withinPercentage(8));
    assertThat(busiest.margin()).isBetween(0.0, 2.0);
  }

  @Test
  void fieldsOfDifferentNamesAreOneTenantOnlyOnceTheyAreJoined() {
    String[] collections = {
      collection("app.a", "t", OTHERS, tenant(7, "20")),
      collection("app.b", "customer", OTHERS, tenant(7, "10"))
    };
    RuleSettings plain = RuleSettings.DEFAULT;
    var joined =
        new RuleSettings(
            plain.debounce(),
            plain.shards(),
            plain.forecast(),
            plain.keys(),
            List.of(),
            Map.of("customer", "t"));

    assertThat(played(plain, collections).status().tenants().listed().get(0).byCollection())
        .containsOnlyKeys("app.a");
    assertThat(played(joined, collections).status().tenants().listed().get(0).byCollection())
        .containsOnlyKeys("app.a", "app.b");
  }

  @Test
  void theSecondsOfAClockAreNoTenants() {
    assertThat(
            Played.of("{at: 1}", "3m", "{rate: 50, fields: {at: period 1s}}")
                .status()
                .tenants()
                .listed())
        .isEmpty();
  }

  @Test
  void theStatusSaysWhyARisingShardHasNoForecast() {
    String jump = tenant(7, "{12m: 0, 13m: 20}");

    assertThat(Played.of(KEY, "6m", OTHERS).status().shards().get(0).forecasting().why())
        .isEqualTo(NoTrend.TOO_LITTLE_HISTORY);
    assertThat(Played.of(KEY, "17m", OTHERS, jump).status().shards())
        .extracting(shard -> ForecastText.json(shard).has("summary"))
        .containsExactly(true, false, false, false);
  }
}
