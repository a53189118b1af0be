package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.model.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingFileTest {
  @TempDir Path directory;

  @Test
  void chunksAreHeldAsBytesAndTheSnapshotReadsTheSame() throws IOException {
    String json =
        """
        {"chunks" :
          [ {min: {k: "]}"}, history: [{shard: 'a'}]}, {min: {chunks: [{a: 1}]}} ],
         subchunks: [{a: 1}], tags: [{chunks: [{b: 2}]}], at: Timestamp(1, 0)}
        """;
    List<BsonDocument> read = new ArrayList<>();

    DocumentFile.read(fileOf(json + json), Content.ROUTING, read::add);

    assertThat(read).containsExactly(BsonDocument.parse(json), BsonDocument.parse(json));
    assertThat(read.get(1).getArray("chunks").getValues())
        .hasOnlyElementsOfType(RawBsonDocument.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {chunks: [{a: 1}, {a:    | not a complete Extended JSON document
          {chunks: [{a: 1}         | not a complete Extended JSON document
          {lastmod: 1, shard: 'a'} | mongodump --db=config
          {chunks: [{a: 1}, 7]}    | line 1 has text that is no JSON document
          """)
  void damageAmongTheChunksIsNamed(String json, String message) {
    assertThatThrownBy(() -> RoutingFile.read(fileOf(json)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("snapshot 1", message);
  }

  private Path fileOf(String json) throws IOException {
    return Files.writeString(directory.resolve("routing.jsonl"), json);
  }
}
