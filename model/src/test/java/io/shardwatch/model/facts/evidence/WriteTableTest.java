package io.shardwatch.model.facts.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.RowSample;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;

class WriteTableTest {
  private static final KeyPattern TENANT = KeyPattern.parse("{t: 1}");
  private static final KeyPattern REGION = KeyPattern.parse("{r: 1}");
  private static final KeyPattern BOTH = KeyPattern.parse("{t: 1, r: 1}");

  private final KeySketcher tenants = new KeySketcher(TENANT, ClusterTime.BEGINNING, 4000);
  private final KeySketcher regions = new KeySketcher(REGION, ClusterTime.BEGINNING, 4000);
  private int writes;

  @Test
  void twoSketchesGiveAKeyOfBothTheirFields() {
    IntStream.range(0, 1000).forEach(i -> write(Operation.INSERT, i % 50, true));

    assertThat(table().under(BOTH).rows())
        .hasSize(1000)
        .allMatch(
            row ->
                row.key().field(0).asInt32().getValue() % 10
                    == row.key().field(1).asInt32().getValue());
  }

  @Test
  void aBusyTenantsUpdatesCountUnderAKeyThatTheyDoNotShow() {
    for (int i = 0; i < 1000; i++) {
      write(Operation.INSERT, i % 50, true);
      write(Operation.UPDATE, 17, false);
    }
    KeyProfile.TopValue top = SampledValues.top(table().under(REGION).sample()).get(0);

    assertThat(top.key()).isEqualTo(KeyValue.of(new BsonInt32(7)));
    assertThat(top.share()).isCloseTo(0.55, within(0.01));
    assertThat(table().coverageOf(REGION)).isEqualTo(0.5);
  }

  @Test
  void aKeyThatIsNoLongerTrackedTakesNoWritesAway() {
    IntStream.range(0, 1000).forEach(i -> write(Operation.INSERT, i % 50, i < 500));

    assertThat(table().all().rows()).hasSize(1000);
    assertThat(table().under(BOTH).unseen()).containsExactly("r");
  }

  @Test
  void aHeavyValueOfASmallSampleWeighsAsMuchAsWasCounted() {
    IntStream.range(0, 3000).forEach(i -> write(Operation.INSERT, i % 3 == 0 ? -1 : i, false));
    KeyEvidence all = KeyEvidence.tracked(List.of(tenants.build()));
    KeyEvidence few = all.with(all.source().insertSample().trimmedTo(100), RowSample.NONE);
    List<Point> sample = few.countedSample();
    KeyValue heavy = KeyValue.of(new BsonInt32(-1));

    assertThat(Point.sum(sample)).isCloseTo(3000, within(0.01));
    assertThat(Point.sum(sample.stream().filter(point -> point.position().equals(heavy)).toList()))
        .isCloseTo(1000, within(0.01));
  }

  private WriteTable table() {
    return WriteTable.of(
            Stream.of(tenants, regions)
                .map(one -> KeyEvidence.tracked(List.of(one.build())))
                .toList(),
            TENANT)
        .orElseThrow();
  }

  /** A tenant's region is its last digit. */
  private void write(Operation operation, int tenant, boolean showsRegion) {
    var write =
        new FeedRecord.Write(
            operation,
            ClusterTime.of(++writes, 0),
            "db.c",
            null,
            new BsonDocument("_id", new BsonInt32(writes)),
            null,
            100);
    KeyValue key = KeyValue.of(new BsonInt32(tenant));
    tenants.add(write, key, key, "shard0");
    if (showsRegion) {
      KeyValue region = KeyValue.of(new BsonInt32(tenant % 10));
      regions.add(write, region, region, "shard0");
    }
  }
}
