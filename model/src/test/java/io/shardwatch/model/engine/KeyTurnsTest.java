package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTurnsTest {
  private static final int CROWD = KeyTurns.BUSIEST + 10;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "behind the busiest,   50, false, 2",
    "among the busiest,    49, false, 10",
    "waited for each step, 50, true,  10"
  })
  void onlyAKeyThatNobodyWaitsOnTakesTurns(
      String collection, int busier, boolean needed, int profiles) {
    Map<String, Double> rates = new TreeMap<>(Map.of("db.c", 2.0));
    IntStream.range(0, busier).forEach(i -> rates.put("db.busy" + i, 5.0));

    var turns = new KeyTurns(RuleSettings.DEFAULT, rates, namespace -> needed);

    assertThat(
            LongStream.range(0, 10)
                .filter(step -> !turns.rests("db.c", ModelCluster.START + 30 * step)))
        .hasSize(profiles);
  }

  /** Five names in a row have the five different turns. */
  @Test
  void faultyKeysAlertAtTheSameTimesInACrowdAsAlone() {
    ModelCluster unwatchedCrowd = ModelCluster.ofFour();
    unwatchedCrowd.scope =
        new Scope(List.of(), List.of(NamespaceGlob.parse("db.other*")), Map.of());
    List<String> alone = keyAlertsOf(play(unwatchedCrowd));

    assertThat(alone).hasSize(20);
    assertThat(keyAlertsOf(play(ModelCluster.ofFour()))).containsExactlyInAnyOrderElementsOf(alone);
  }

  @Test
  void aReviewHasEveryWriteOfACollectionWhoseSketchesAreHeld() {
    ModelCluster cluster = ModelCluster.ofFour();
    addCrowd(cluster);
    ModelCollection last = cluster.sharded("db.last", "{k: 1}").writes(3, 0, 4000);

    Traffic traffic = cluster.play(125).reviewInput(last).whole().traffic();

    long writes = cluster.status().writes().get("db.last").routed();
    assertThat(traffic.eras()).hasSize(4);
    assertThat(traffic.writes()).isEqualTo(writes);
    assertThat(traffic.tracked().get(0).writes()).isEqualTo(writes);
    assertThat(traffic.until() - traffic.from()).isEqualTo(120);
  }

  private static ModelCluster play(ModelCluster cluster) {
    List<ModelCollection> waking = new ArrayList<>();
    List<ModelCollection> filling = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      waking.add(cluster.sharded("db.hot" + i, "{k: 1}").writes(3, 0, 4000));
      cluster.sharded("db.rising" + i, "{at: 1}").writes(3, 0, 4000);
      cluster.sharded("db.coarse" + i, "{k: 1}").writes(3, 0, 20);
      filling.add(cluster.sharded("db.large" + i, "{k: 1}").writes(5, 0, 4000).writes(0.5, 7, 8));
    }
    filling.forEach(collection -> collection.documentBytes = 4000);
    addCrowd(cluster);
    // The crowd writes first, so that the others' sketches are held.
    Collections.reverse(cluster.collections);
    cluster.play(120);
    waking.forEach(collection -> collection.writes(3, 7, 8));
    return cluster.play(300);
  }

  private static void addCrowd(ModelCluster cluster) {
    IntStream.range(0, CROWD)
        .forEach(i -> cluster.sharded("db.other" + i, "{k: 1}").writes(8, 0, 4000));
  }

  private static List<String> keyAlertsOf(ModelCluster cluster) {
    return cluster.published().stream()
        .filter(alert -> alert.kind().isOfKey() && alert.change() == Alert.Change.FIRED)
        .map(alert -> alert.key() + " at " + (alert.at() - ModelCluster.START))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"20, 10", "60, 10", "300, 30", "400, 10", "3600, 30"})
  void sketchesAreHeldOnlyWhereTheyStillEndWithEachStep(long windowSeconds, long held) {
    assertThat(RuleSettings.DEFAULT.withWindowsOf(windowSeconds).sketchHoldSeconds())
        .isEqualTo(held);
  }
}
