package io.shardwatch.app.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.StoredCollection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredFileTest {
  /** Recordings of a release must keep opening, so this text is never to be changed. */
  private static final String VERSION_1 =
      """
      {"formatVersion": 1, "resources": {"disks": {"a": {"usedBytes": 1, "totalBytes": 5000000000}}, \
      "oplog": {"rolledOver": true, "reachesSeconds": 900, "missesSeconds": null}, \
      "history": {"migrations": [{"namespace": "a.b", "bytes": 7, "millis": 8}], "reshards": []}, "readAt": 9}}
      {"formatVersion": 1, "namespace": "a.b", "details": {"indexes": [{"fields": ["k"], "hashedField": -1, \
      "unique": true, "supportsAKey": true}], "sizes": {"dataBytes": 10, "indexBytes": 2, "dataBytesByShard": \
      {"a": 10}}, "queries": [{"filter": "{}", "collated": false, "write": true, "kind": "MANY", "count": 2.0}], \
      "collated": false}, "sample": {"takenAt": {"$timestamp": {"t": 5, "i": 0}}, "fields": ["k"], \
      "sizeBias": 0.5, "hashedFields": ["h"], "documents": [{"values": [{"$date": "2026-01-01T00:00:00Z"}, 9007199254740993], \
      "bytes": 10}], "key": {"k": 1}, "measured": [{"values": [7], "bytes": 99, "margin": 3, "capped": true}]}}
      """;

  @TempDir Path directory;

  @Test
  void theFirstVersionOpensWholeAndIsWrittenTheSame() throws IOException {
    Catalog catalog = read(VERSION_1);

    var collection = new StoredCollection("a.b", catalog.detailsOf("a.b"), catalog.sampleOf("a.b"));
    assertThat(
            List.of(
                StoredFile.lineOf(catalog.resources()).toJson(),
                StoredFile.lineOf(collection).toJson()))
        .containsExactlyElementsOf(VERSION_1.lines().toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"formatVersion\": 1 | \"formatVersion\": 2 | record 1: it was written by a newer",
        "\"indexBytes\" | \"other\" | record 2: a field is missing",
        "[7] | [] | record 2: a row does not have one value for each field",
        "\"takenAt\" | \"at\" | record 2: a field has the wrong type"
      })
  void aDamagedLineIsNamed(String sound, String damaged, String message) {
    assertThatThrownBy(() -> read(VERSION_1.replace(sound, damaged)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("stored.jsonl, " + message);
  }

  private Catalog read(String text) throws IOException {
    var catalog = new Catalog();
    StoredFile.readInto(Files.writeString(directory.resolve("stored.jsonl"), text), catalog);
    return catalog;
  }
}
