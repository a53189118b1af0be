package io.shardwatch.model.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;

class TenantRatesTest {
  private static final KeyValue TENANT = KeyValue.of(new BsonInt32(7));

  private record Flow(int tenant, String shard, int writes) {}

  private int written;

  @Test
  void aSurgeOnAnotherShardDoesNotInflateASteadyTenant() {
    var rates = new TenantRates(Set.of(TENANT), counts(Map.of("a", 6000, "b", 9000)));
    add(rates, new Flow(7, "a", 2000), new Flow(8, "b", 9000));
    add(rates, new Flow(7, "a", 3000));
    add(rates, new Flow(7, "a", 3000));

    assertThat(rates.shareOf(TENANT)).isCloseTo(6000.0 / 15_000, within(1e-9));
    assertThat(rates.spreadOf(TENANT).total()).isEqualTo(Map.of("a", 1.0));
  }

  @Test
  void aTenantThatHasJustBegunIsNotThinnedByWritesFromBeforeTheWindow() {
    var rates = new TenantRates(Set.of(TENANT), counts(Map.of("a", 2600)));
    add(rates, new Flow(7, "a", 2000), new Flow(8, "a", 200));
    add(rates, new Flow(8, "a", 300));
    add(rates, new Flow(8, "a", 300));

    assertThat(rates.shareOf(TENANT)).isCloseTo(2000.0 / 2600, within(1e-9));
  }

  @Test
  void aTenantIsDividedByTheShardsCountsAndNotByTheLuckOfTheSample() {
    var rates = new TenantRates(Set.of(TENANT), counts(Map.of("a", 7000, "b", 3000)));
    add(rates, new Flow(7, "a", 7000), new Flow(7, "b", 3000));

    assertThat(rates.spreadOf(TENANT).on("a")).isCloseTo(0.7, within(1e-9));
  }

  @Test
  void aSketchOfAMomentDoesNotSpeakForItsWholeStep() {
    var rates = new TenantRates(Set.of(TENANT), counts(Map.of("a", 2000)));
    rates.add(sketchOf(new Flow(7, "a", 10)), counts(Map.of("a", 1000)));
    add(rates, new Flow(7, "a", 500), new Flow(8, "a", 500));

    assertThat(rates.shareOf(TENANT)).isCloseTo(510.0 / 1010, within(1e-9));
  }

  @Test
  void aSurgeThatFillsThePartOfASketchDoesNotThinATenantOnAnotherShard() {
    var rates = new TenantRates(Set.of(TENANT), counts(Map.of("a", 1000, "b", 120)));
    rates.add(
        sketchOf(new Flow(7, "a", 80), new Flow(8, "a", 20), new Flow(9, "b", 120)),
        counts(Map.of("a", 1000, "b", 120)));

    assertThat(rates.shareOf(TENANT)).isCloseTo(800.0 / 1120, within(1e-9));
  }

  private void add(TenantRates rates, Flow... flows) {
    Map<String, Integer> byShard = new TreeMap<>();
    List.of(flows).forEach(flow -> byShard.merge(flow.shard, flow.writes, Integer::sum));
    rates.add(sketchOf(flows), counts(byShard));
  }

  private KeySketch sketchOf(Flow... flows) {
    var sketcher =
        new KeySketcher(KeyPattern.parse("{t: 1}"), ClusterTime.BEGINNING, RowSample.CAPACITY);
    for (Flow flow : flows) {
      KeyValue key = KeyValue.of(new BsonInt32(flow.tenant));
      for (int i = 0; i < flow.writes; i++) {
        var id = new BsonDocument("_id", new BsonInt32(written++));
        var write =
            new FeedRecord.Write(
                Operation.INSERT, ClusterTime.of(1, written), "app.c", null, id, null, 100);
        sketcher.add(write, key, key, flow.shard);
      }
    }
    return sketcher.build();
  }

  private static ShardCounts counts(Map<String, Integer> inserts) {
    Map<String, WriteCounts> byShard = new TreeMap<>();
    inserts.forEach((shard, count) -> byShard.put(shard, new WriteCounts(count, 0, 0, 0, 0, 0, 0)));
    return new ShardCounts(byShard, 0);
  }
}
