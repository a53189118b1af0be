package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.Limits;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuietKeysTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "too few writes for any rule,   0.5, 200, false, 1",
    "enough for a rule,             1.0, 200, false, 10",
    "among the busiest,             0.5, 199, false, 10",
    "an alert that may yet resolve, 0.5, 200, true,  10"
  })
  void onlyAKeyThatNobodyWaitsOnIsProfiledOnceAWindow(
      String collection, double rate, int busier, boolean alerting, int profiles) {
    Map<String, Double> rates = new TreeMap<>(Map.of("db.c", rate));
    IntStream.range(0, busier).forEach(i -> rates.put("db.busy" + i, 5.0));

    var quiet = new QuietKeys(RuleSettings.DEFAULT, rates, alerting ? Set.of("db.c") : Set.of());

    assertThat(
            LongStream.range(0, 10)
                .filter(step -> !quiet.rests("db.c", ModelCluster.START + 30 * step)))
        .hasSize(profiles);
  }

  @Test
  void aQuietCollectionThatTurnsHotAlertsAsSoonAmongManyAsAlone() {
    assertThat(hotKeyFiresAt(Limits.SHOWN_COLLECTIONS + 10)).isEqualTo(hotKeyFiresAt(0));
  }

  private static long hotKeyFiresAt(int others) {
    ModelCluster cluster = ModelCluster.ofFour();
    ModelCollection waking = cluster.sharded("db.waking", "{k: 1}").writes(0.2, 0, 4000);
    IntStream.range(0, others)
        .forEach(i -> cluster.sharded("db.other" + i, "{k: 1}").writes(0.7, 0, 4000));
    cluster.play(120);
    waking.writes(50, 7, 8);
    return cluster.play(330).published().stream()
        .filter(alert -> alert.kind() == AlertKind.HOT_KEY)
        .findFirst()
        .orElseThrow()
        .at();
  }
}
