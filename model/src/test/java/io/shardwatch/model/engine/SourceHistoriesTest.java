package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.rules.forecast.FollowedSource;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SourceHistoriesTest {
  private final Shelves shelves = Shelves.onHeap();
  private final HistoryShelf stored = new HistoryShelf(shelves, "source");
  private final SourceHistories histories =
      new SourceHistories(
          Metric.WRITES,
          "tenants",
          2,
          shelves.open("places", SourceHistories.Places.class),
          stored);
  private long now;
  private SourceLoads latest = SourceLoads.NONE;

  private void minutes(int count, Map<String, Double> rates) {
    List<SourceLoad> loads = new ArrayList<>();
    rates.forEach((name, rate) -> loads.add(SourceLoad.exact(name, Rates.free(Map.of("a", rate)))));
    for (int i = 0; i < count; i++) {
      now += 60;
      latest = SourceLoads.busiestOf(loads, 0);
      histories.add(now, latest);
    }
  }

  private List<String> followed() {
    return histories.followed(latest).stream().map(one -> one.load().source().name()).toList();
  }

  @Test
  void aNewcomerTakesAPlaceOnlyWhenClearlyBusierAndInheritsTheMostThatItCanHaveHad() {
    minutes(3000, Map.of("big", 100.0, "small", 10.0, "late", 8.0));
    minutes(10, Map.of("big", 100.0, "small", 10.0, "late", 20.0));
    assertThat(followed()).containsExactly("big", "small");

    minutes(1, Map.of("big", 100.0, "small", 10.0, "late", 60.0));

    assertThat(followed()).containsExactly("big", "late");
    FollowedSource late = histories.followed(latest).get(1);
    assertThat(late.history().meanRate(3600, 7200)).isEqualTo(8);
    assertThat(late.bucketsOf(86_400)).hasSize(1);
    assertThat(late.growthOver(FollowedSource.Period.DAY)).isNaN();
    assertThat(stored.keys()).hasSize(3);
  }

  @Test
  void aSourceThatSleepsAtNightKeepsItsPlaceAndOneThatHasGoneIsForgotten() {
    minutes(1440, Map.of("day", 100.0, "other", 50.0));
    minutes(600, Map.of("other", 50.0, "night", 40.0));
    assertThat(followed()).containsExactly("other", "day");

    minutes(8 * 1440, Map.of("other", 50.0));

    assertThat(followed()).containsExactly("other");
    assertThat(stored.keys()).hasSize(2);
  }

  @Test
  void growthComparesLikeTimesAndAMinuteThatIsNotKnownIsAHole() {
    minutes(1440, Map.of("one", 10.0));
    minutes(120, Map.of("one", 15.0));
    now += 60;
    histories.add(now, SourceLoads.UNKNOWN);

    FollowedSource one = histories.followed(latest).get(0);
    assertThat(one.growthOver(FollowedSource.Period.HOUR)).isEqualTo(1);
    assertThat(one.growthOver(FollowedSource.Period.DAY)).isEqualTo(1.5);
    assertThat(one.growthOver(FollowedSource.Period.WEEK)).isNaN();
    assertThat(one.history().meanRate(now - 60, now)).isNaN();
  }
}
