package io.shardwatch.model.summary.fold;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrittenBytesTest {
  @ParameterizedTest(name = "{5}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          insert  | documentSize: 70 | 70 | 70 | 0 | an insert writes its document
          replace | documentSize: 70 | 70 | 0  | 0 | a replacement is no growth
          update  | documentSize: null, updateSize: 30 | 30 | 0 | 0 | our pipeline gives an update's size
          update  | updateDescription: {updatedFields: {a: 1}} | 12 | 0 | 0 | a whole event gives the same
          update  | updateSize: 12, fullDocument: {a: 1, b: 2} | 12 | 0 | 0 | a looked-up document was not written
          update  | documentSize: null | 0 | 0 | 1 | an earlier pipeline gives none
          delete  | documentSize: null | 0 | 0 | 0 | a delete needs none
          """)
  void eachWriteCountsWhatItWrote(
      String type, String fields, long written, long inserted, long unsized, String why) {
    var event =
        BsonDocument.parse(
            "{operationType: '%s', clusterTime: Timestamp(205, 1), ns: {db: 'db', coll: 'c'}, documentKey: {k: 1, _id: 1}, %s}"
                .formatted(type, fields));
    List<Summary> sent = new ArrayList<>();
    var fold = new Fold("p", Fixtures.twoChunks(), Scope.ALL, Shelves.onHeap(), sent::add);
    fold.accept(FeedDecoder.decode(null, BsonBytes.of(event)), 0);
    fold.finish();

    WriteCounts counts = ((Summary.Writes) sent.get(1)).counts().byShard().get("b");
    assertThat(List.of(counts.writtenBytes(), counts.insertedBytes(), counts.unsized()))
        .as(why)
        .containsExactly(written, inserted, unsized);
  }
}
