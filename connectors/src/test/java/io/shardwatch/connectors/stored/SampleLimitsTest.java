package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.state.RecordFormat;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class SampleLimitsTest {
  @Test
  void longValuesAreCutAndThenRowsAreDroppedToFitTheRecord() {
    StoredSample.Document row =
        SamplePipeline.documentOf(
            BsonDocument.parse("{bytes: 9000, values: [7, '%s']}".formatted("x".repeat(8000))));
    byte[] record =
        SampleLimits.encode(
            new StoredSample(
                "a.b",
                ClusterTime.BEGINNING,
                List.of("_id", "k"),
                List.of(),
                Collections.nCopies(2000, row)));
    assertThat(record.length).isLessThanOrEqualTo(SampleLimits.RECORD_BYTES);
    assertThat(RecordFormat.FIRST.read(record, StoredSample.class).documents())
        .hasSizeBetween(800, 1000)
        .allMatch(kept -> Abbreviation.isCut(kept.values()) && kept.values().field(0).isInt32());
  }

  @Test
  void uniqueFieldsAreHashedFirstAndThenThoseOfTheCommonestWrites() {
    List<Query> writes =
        IntStream.range(0, 10)
            .mapToObj(
                i ->
                    Query.of(
                        BsonDocument.parse(
                            "{k: 1, '(other)': null, $or: [{f%d: '(value)'}]}".formatted(i)),
                        null,
                        true,
                        WriteKind.ONE,
                        i))
            .toList();
    List<Index> indexes =
        List.of(
            new Index(List.of("k", "ref.$id", "no"), -1, true, true),
            new Index(List.of("plain"), -1, false, true));
    assertThat(SampleLimits.hashedFields(indexes, writes, List.of("_id", "k")))
        .containsExactly("no", "f9", "f8", "f7", "f6", "f5", "f4", "f3");
  }
}
