package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadFileTest {
  private static final LoadPoll POLL =
      new LoadPoll(
          200,
          10_003,
          Map.of("db.ts", Map.of("a", new Work(5, 1L << 40, 3, 70))),
          List.of("db.ts"),
          List.of("b"),
          2);

  @TempDir Path directory;

  @Test
  void aRecordingGivesItsPollsBack() throws IOException {
    assertThat(RoutingFile.read(recorded()).polls().between(0, 1000)).containsExactly(POLL);
  }

  @Test
  void anEarlierRecordingHasNone() throws IOException {
    Path routing = recorded();
    Files.delete(LoadFile.beside(routing));
    assertThat(RoutingFile.read(routing).polls().between(0, 1000)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'\"formatVersion\": 1', '\"formatVersion\": 2', it was written by a newer",
    "millis, minutes, a field is missing",
    "10003, -1, a field is missing"
  })
  void aBadLineIsNamed(String good, String bad, String message) throws IOException {
    Path routing = recorded();
    Path load = LoadFile.beside(routing);
    Files.writeString(load, Files.readString(load).replace(good, bad));
    assertThatThrownBy(() -> RoutingFile.read(routing))
        .hasMessageContaining("load.jsonl, poll 1: " + message);
  }

  private Path recorded() throws IOException {
    try (var recording = new Recording(directory)) {
      recording.addSnapshot(
          BsonDocument.parse(
              "{at: Timestamp(100, 0), shards: [{_id: 'a'}], databases: [], collections: [],"
                  + " chunks: []}"));
      recording.addPoll(POLL);
    }
    return Recording.routingIn(directory);
  }
}
