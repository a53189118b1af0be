package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.KeySketcher;
import io.shardwatch.model.summary.sketch.RowSample;
import io.shardwatch.model.testing.Fixtures;
import io.shardwatch.store.StoredFormats;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;

class ArchiveTest {
  private final Shelves shelves = Shelves.onHeap();
  private final Archive archive = new Archive(shelves);
  private final Shelf<KeySketch> loose = shelves.open("era-loose", KeySketch.class);

  @Test
  void everySliceIsInItsEraOnceWhetherOrNotItIsMergedYet() {
    int mostLoose = 0;
    for (int slices = 1; slices <= 600; slices++) {
      // Every seventh is late, and so for an older era.
      add(Slices.SECONDS * (slices % 7 == 0 ? slices / 2L : slices));
      mostLoose = Math.max(mostLoose, loose.keys("").size());
      if (slices % 25 == 0) {
        List<Traffic.Era> eras = archive.erasOf("db.c");
        assertThat(new Traffic(eras).writes()).isEqualTo(slices);
        assertThat(eras).allMatch(era -> era.sketches().get(0).writes() == era.writes());
      }
    }
    assertThat(mostLoose).isEqualTo(11);
  }

  @Test
  void aDropLeavesNoLooseSketch() {
    add(0);
    for (int part = 0; part < 3; part++) {
      add(86_400);
    }
    assertThat(loose.keys("")).isNotEmpty();

    archive.drop("db.c", ClusterTime.of(86_405, 0));

    assertThat(loose.keys("")).isEmpty();
  }

  @Test
  void anIndexOfVersion1HasNoLooseSketches() {
    var era = Map.of("from", 10, "until", 20, "writes", 5, "keys", List.of(Fixtures.KEY));
    byte[] stored = RecordFormat.FIRST.write(Map.of("eraSeconds", 10, "eras", Map.of(10, era)));

    assertThat(StoredFormats.ofShelf("era").read(stored, Archive.Index.class).eras())
        .isEqualTo(Map.of(10L, new Archive.Era(10, 20, 5, Set.of(Fixtures.KEY), 0)));
  }

  private void add(long slice) {
    var sketcher = new KeySketcher(Fixtures.KEY, ClusterTime.BEGINNING, RowSample.CAPACITY);
    KeyValue key = KeyValue.of(new BsonInt32(1));
    sketcher.add(Fixtures.insert(slice, 1, 1), key, key, "b");
    archive.add("db.c", slice, slice, 1, sketcher.build());
  }
}
