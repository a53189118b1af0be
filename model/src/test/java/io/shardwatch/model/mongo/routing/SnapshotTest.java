package io.shardwatch.model.mongo.routing;

import static org.assertj.core.api.Assertions.assertThat;

import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
  @ParameterizedTest
  @ValueSource(strings = {"db.system.buckets.readings", "db.readings"})
  void aTimeSeriesCollectionHasNoLayoutUnderEitherName(String name) {
    Snapshot snapshot =
        Snapshot.parse(
            BsonDocument.parse(
                """
                {at: Timestamp(1, 0), shards: [], databases: [], chunks: [], collections: [
                  {_id: '%s', uuid: UUID('00000000-0000-0000-0000-000000000001'), key: {meta: 1},
                   timeseriesFields: {timeField: 'at', metaField: 'm'}}]}
                """
                    .formatted(name)));
    assertThat(snapshot.layouts()).isEmpty();
  }
}
