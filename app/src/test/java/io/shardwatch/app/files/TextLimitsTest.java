package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.event.FeedRecord;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextLimitsTest {
  @TempDir Path directory;

  @Test
  void linesAreThoseThatJavaWouldFind() throws IOException {
    var random = new SplittableRandom(4);
    for (int round = 0; round < 40; round++) {
      var text = new StringBuilder();
      random
          .ints(random.nextInt(1 << random.nextInt(19)), 0, 4)
          .forEach(i -> text.append("a\r\né".charAt(i)));
      List<String> found = new ArrayList<>();
      for (var lines = new BoundedLines(new StringReader(text.toString())); lines.next(); ) {
        found.add(lines.line().orElseThrow());
      }
      assertThat(found).isEqualTo(text.toString().lines().toList());
    }
  }

  @Test
  void aLinePastTheLimitIsRejectedAndTheNextIsRead() throws IOException {
    Path file =
        Files.write(
            directory.resolve("events"),
            List.of("{\"a\": \"" + "x".repeat(Limits.LENGTH) + "\"}", "{operationType: 'noop'}"));
    Map<Long, FeedRecord> read = new HashMap<>();
    EventFile.read(file, read::put);
    assertThat(read)
        .isEqualTo(
            Map.of(
                1L,
                new FeedRecord.Malformed(Limits.TOO_LONG),
                2L,
                new FeedRecord.Other(ClusterTime.BEGINNING)));
    assertThatThrownBy(() -> DocumentFile.read(file, document -> {}))
        .hasMessageEndingWith("document 1: " + Limits.TOO_LONG);
  }

  @Test
  void aDocumentNestedPastTheLimitIsRefused() throws IOException {
    Path file = Files.writeString(directory.resolve("deep"), "{} " + "{a: [".repeat(100_000));
    assertThatThrownBy(() -> DocumentFile.read(file, document -> {}))
        .hasMessageEndingWith("document 2: " + Limits.TOO_DEEP);
  }
}
