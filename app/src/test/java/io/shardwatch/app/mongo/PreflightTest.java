package io.shardwatch.app.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Snapshot;
import java.util.List;
import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreflightTest {
  @ParameterizedTest
  @CsvSource({"8.0.23,false", "8.3.12,false", "8.10.0,true", "9.0.0-rc1,true"})
  void aServerNewerThanAnyThatWasTriedIsNamedAtTheStart(String version, boolean untried) {
    Snapshot snapshot =
        Snapshot.parse(
            BsonDocument.parse(
                "{at: {$date: 0}, serverVersion: '%s', shards: [], databases: [], collections: [], chunks: []}"
                    .formatted(version)));

    String first =
        new Preflight("c", snapshot, List.of(), List.of())
            .describe(MongoUri.parse("mongodb://localhost"), Scope.ALL);

    assertThat(first.contains("newer than MongoDB 8.3")).as(first).isEqualTo(untried);
  }
}
