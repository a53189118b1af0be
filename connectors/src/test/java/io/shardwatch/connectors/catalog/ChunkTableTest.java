package io.shardwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.junit.jupiter.api.Test;

class ChunkTableTest {
  private static final String UUID_FIELD = "uuid: UUID('1b45d101-057e-46e9-ab9a-0f1237701de2')";

  private final ChunkTable table =
      ChunkTable.empty(BsonDocument.parse("{" + UUID_FIELD + "}"))
          .with(
              List.of(chunk("MinKey", "0", 1), chunk("0", "9", 2), chunk("9", "MaxKey", 3)),
              ClusterTime.BEGINNING);

  @Test
  void aMergeReplacesTheChunksThatItCovers() {
    ChunkTable merged = table.with(List.of(chunk("0", "MaxKey", 4)), ClusterTime.BEGINNING);
    assertThat(merged.chunks()).hasSize(2);
    assertThat(merged.isWhole()).isTrue();
    assertThat(merged.version()).isEqualTo(new BsonTimestamp(1, 4));
  }

  @Test
  void halfOfASplitIsNotAWholeMap() {
    ChunkTable torn = table.with(List.of(chunk("5", "9", 5)), ClusterTime.BEGINNING);
    assertThat(torn.isWhole()).isFalse();
    assertThat(torn.with(List.of(chunk("0", "5", 6)), ClusterTime.BEGINNING).isWhole()).isTrue();
  }

  private static BsonDocument chunk(String min, String max, int version) {
    return BsonDocument.parse(
        "{%s, min: {k: %s}, max: {k: %s}, shard: 'a', lastmod: Timestamp(1, %d)}"
            .formatted(UUID_FIELD, min, max, version));
  }
}
