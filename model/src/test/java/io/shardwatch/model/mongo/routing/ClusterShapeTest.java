package io.shardwatch.model.mongo.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.testing.Fixtures;
import java.util.List;
import org.bson.BsonArray;
import org.junit.jupiter.api.Test;

class ClusterShapeTest {
  private static final long NOW = 1_800_000_000;

  @Test
  void peersAreAllOtherShardsThatAreNotDraining() {
    ClusterShape shape =
        shapeOf(
            "{_id: 'a', tags: ['eu']}, {_id: 'b', tags: ['us']}, {_id: 'c', draining: true}, {_id:"
                + " 'd'}");
    assertThat(shape.peersOf(shape.shards().get(0)))
        .extracting(Shard::id)
        .containsExactly("b", "d");
  }

  @Test
  void aShardAddedInTheLastDayIsNoPeer() {
    ClusterShape shape = shapeOf(added("a", 900_000) + added("b", 90_000) + added("c", 80_000));
    assertThat(shape.peersOf(shape.shards().get(0))).extracting(Shard::id).containsExactly("b");
  }

  @Test
  void theShardsOfANewClusterArePeersFromTheStart() {
    ClusterShape shape = shapeOf(added("a", 100) + added("b", 90) + added("c", 80));
    assertThat(shape.peersOf(shape.shards().get(0)))
        .extracting(Shard::id)
        .containsExactly("b", "c");
  }

  @Test
  void foundersArePeersThoughTheFirstPollSawNoShard() {
    ClusterShape shape =
        shapeAfter(poll(200, ""), poll(50, added("a", 100) + added("b", 90) + added("c", 80)));
    assertThat(peersOfTheFirst(shape)).containsExactly("b", "c");
    assertThat(shape.grewLately()).isFalse();
  }

  @Test
  void foundersArePeersThoughEachPollSawOneMore() {
    ClusterShape shape =
        shapeAfter(
            poll(95, added("a", 100)),
            poll(85, added("a", 100) + added("b", 90)),
            poll(75, added("a", 100) + added("b", 90) + added("c", 80)));
    assertThat(peersOfTheFirst(shape)).containsExactly("b", "c");
  }

  @Test
  void afterAnEmptyPollAShardThatComesHoursAfterTheFoundersIsStillNew() {
    String founders = added("a", 9000) + added("b", 8990);
    ClusterShape shape =
        shapeAfter(poll(9100, ""), poll(8000, founders), poll(50, founders + added("c", 60)));
    assertThat(shape.newcomers()).containsExactly("c");
    assertThat(shape.grewLately()).isTrue();
  }

  @Test
  void aShardWithoutATimeJoinedWhenItWasFirstListed() {
    String two = "{_id: 'a'}, {_id: 'b'},";
    assertThat(shapeAfter(poll(100, two), poll(50, two + "{_id: 'c'}")).newcomers())
        .containsExactly("c");
    assertThat(shapeAfter(poll(200, ""), poll(100, two), poll(50, two + "{_id: 'c'}")).newcomers())
        .isEmpty();
  }

  @Test
  void shardsThatReplacedAllOthersAreEachOthersPeers() {
    ClusterShape shape =
        shapeAfter(poll(9000, added("old", 900_000)), poll(50, added("a", 100) + added("b", 90)));
    assertThat(peersOfTheFirst(shape)).containsExactly("b");
  }

  @Test
  void zonesLimitACollectionsShardsOnlyIfTheyCoverItsKeys() {
    ClusterShape shape = shapeOf("{_id: 'a', tags: ['eu']}, {_id: 'b', tags: ['eu']}, {_id: 'c'}");
    assertThat(shape.shardsAvailableTo(zonedUpTo("{$maxKey: 1}"))).isEqualTo(2);
    assertThat(shape.shardsAvailableTo(zonedUpTo("5"))).isEqualTo(3);
  }

  private static CatalogEntry.Layout zonedUpTo(String max) {
    return Snapshot.parse(
            Fixtures.snapshot(NOW, Fixtures.chunk(null, null, "a", 1))
                .append(
                    "tags",
                    BsonArray.parse(
                        "[{ns: 'db.c', tag: 'eu', min: {k: {$minKey: 1}}, max: {k: "
                            + max
                            + "}}]")))
        .layouts()
        .get(0);
  }

  private static String added(String id, long secondsAgo) {
    return "{_id: '" + id + "', topologyTime: Timestamp(" + (NOW - secondsAgo) + ", 1)},";
  }

  private static ClusterShape shapeOf(String shards) {
    return shapeAfter(poll(0, shards));
  }

  private static Snapshot poll(long secondsAgo, String shards) {
    return Snapshot.parse(
        Fixtures.snapshot(NOW - secondsAgo).append("shards", BsonArray.parse("[" + shards + "]")));
  }

  private static ClusterShape shapeAfter(Snapshot... polls) {
    return Catalog.of(List.of(polls)).shapeAt(ClusterTime.of(NOW, 0));
  }

  private static List<String> peersOfTheFirst(ClusterShape shape) {
    return shape.peersOf(shape.shards().get(0)).stream().map(Shard::id).toList();
  }
}
