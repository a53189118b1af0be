package io.shardwatch.model.summary.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Route;
import io.shardwatch.model.mongo.routing.Router;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.testing.Fixtures;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

class KeySketchTest {
  private final Router router = new Router(Fixtures.twoChunks());

  @Test
  void partitioningCannotChangeTheSample() {
    List<FeedRecord.Write> writes =
        IntStream.range(0, 5000).mapToObj(i -> Fixtures.insert(200, i, i)).toList();
    List<KeySketch> parts =
        IntStream.range(0, 4)
            .mapToObj(
                part -> sketch(writes.stream().filter(write -> write.time().packed() % 4 == part)))
            .toList();

    assertThat(parts.stream().reduce(KeySketch::plus).orElseThrow().insertSample())
        .isEqualTo(sketch(writes.stream()).insertSample());
  }

  @Test
  void aSketchStaysSmallWhateverTheNumberOfValues() {
    int small =
        RecordFormat.FIRST.write(
                sketch(IntStream.range(0, 10_000).mapToObj(i -> Fixtures.insert(200, i, i))))
            .length;
    int large =
        RecordFormat.FIRST.write(
                sketch(IntStream.range(0, 300_000).mapToObj(i -> Fixtures.insert(200, i, i))))
            .length;
    assertThat(large).isCloseTo(small, withinPercentage(3)).isLessThan(70_000);
  }

  @Test
  void theLargestKeysStillFitOneKafkaRecord() {
    KeyPattern wide = new KeyPattern(IntStream.range(0, 32).mapToObj(i -> "f" + i).toList(), -1);
    var builder = new KeySketcher(wide, ClusterTime.BEGINNING, RowSample.CAPACITY);
    for (int i = 0; i < 1200; i++) {
      var text = new BsonString(i + "é".repeat(2000));
      KeyValue key = KeyValue.of(Collections.nCopies(32, text).toArray(BsonValue[]::new));
      builder.add(
          new FeedRecord.Write(
              Operation.values()[i % 2],
              ClusterTime.of(200, i),
              "db.c",
              null,
              new BsonDocument("_id", text),
              null,
              0),
          key,
          key,
          "a");
    }
    assertThat(RecordFormat.FIRST.write(builder.build()).length).isLessThan(900_000);
  }

  private KeySketch sketch(Stream<FeedRecord.Write> writes) {
    var builder = new KeySketcher(Fixtures.KEY, ClusterTime.BEGINNING, RowSample.CAPACITY);
    writes.forEach(
        write -> {
          var route = (Route.ByKey) router.route(write);
          builder.add(write, route.key(), route.position(), route.shard());
        });
    return builder.build();
  }
}
