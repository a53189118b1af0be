package io.shardwatch.model.facts.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.mongo.routing.Storage;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardLoadTest {
  @ParameterizedTest(name = "{3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          60 60 18 18     |                | 0 1 | two hot shards do not hide each other
          80 77 26 22     |                | 0 1 | nor do two that differ
          5000 5000 100   |                | 0 1 | nor two of three
          100 100 100 5   |                |     | one idle shard makes nobody hot
          210 100 100 100 |                | 0   | one among even peers is hot from twice their rate
          190 100 100 100 |                |     | and not below
          0 0 0 0         | 120 120 20 20  |     | pinned load is compared within its zone
          30 30 30 30     | 120 120 20 20  |     | even free load on top changes nothing
          200 200 10 10   | 120 120 20 20  | 0 1 | free load is compared across all zones
          60 60 3 3       | 0 0 0 0        | 0 1 | zones that pin nothing excuse nothing
          0 0 0 0         | 200 200 30 90  | 3   | a shard can be hot in a quiet zone
          0 0 100 100     | 500 500 0 0    |     | free load is not hot where the other shards are busier
          100 100 100 10  | 1 1 1 1        |     | a little pinned load does not narrow the peers
          """)
  void theHotShardsAre(String free, String pinned, String hot, String why) {
    List<Double> freeRates = numbers(free);
    var rates = new Rates.Builder();
    List<Shard> shards = new ArrayList<>();
    for (int i = 0; i < freeRates.size(); i++) {
      String zone = i < 2 ? "eu" : "us";
      shards.add(
          new Shard(
              Integer.toString(i),
              pinned == null ? List.of() : List.of(zone),
              false,
              ClusterTime.BEGINNING));
      rates.add(Integer.toString(i), null, freeRates.get(i));
      if (pinned != null) {
        rates.add(Integer.toString(i), zone, numbers(pinned).get(i));
      }
    }

    assertThat(
            ShardLoad.of(
                new ClusterShape(shards, Set.of(), false, true, ""),
                rates.build(),
                Capacities.NONE))
        .filteredOn(load -> load.rate() >= ShardLimits.DEFAULT.hotLine(load))
        .extracting(ShardLoad::shard)
        .containsExactly(hot == null ? new String[0] : hot.split(" "));
  }

  @Test
  void aZoneThatAPlanCreatedExcusesNothing() {
    var shard = new Shard("a", List.of("shardwatch-a"), false, ClusterTime.BEGINNING);
    var storage =
        new Storage(
            List.of(new ZoneRange("shardwatch-a", KeyRange.ALL)), 1, 0, List.of(), Balancing.ON);

    assertThat(
            ZoneShares.assumed(
                storage, new ClusterShape(List.of(shard), Set.of(), false, true, "")))
        .isEqualTo(ZoneShares.NONE);
  }

  @Test
  void aZoneExcusesOnlyTheWritesInsideItsRanges() {
    var cluster = new ModelCluster(1, "eu", "eu", "us", "us");
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .zone("eu", 500, 1500)
            .writes(40, 0, 4000)
            .writes(200, 500, 1500);
    assertThat(cluster.play(300).published()).isEmpty();

    orders.writes(200, 0, 500).writes(200, 1500, 2000);
    assertThat(cluster.play(240).firing())
        .extracting(Alert::subject)
        .containsExactly("shard0", "shard1");
  }

  private static List<Double> numbers(String text) {
    return Stream.of(text.split(" +")).map(Double::valueOf).toList();
  }
}
