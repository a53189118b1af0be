package io.shardwatch.app.files;

import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.PollLog;
import io.shardwatch.model.state.RecordFormat;
import java.nio.file.Path;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;

/** The lines of {@code load.jsonl}: one poll of reads and operation time on each. */
final class LoadFile {
  private LoadFile() {}

  static Path beside(Path routing) {
    return routing.resolveSibling("load.jsonl");
  }

  static BsonDocument lineOf(LoadPoll poll) {
    return RecordLines.line().append("poll", RecordLines.plain(poll));
  }

  static void readInto(Path file, PollLog polls) {
    DocumentFile.read(
        file,
        Content.LOAD,
        line -> {
          RecordLines.requireKnownVersion(line);
          BsonDocument fields = line.getDocument("poll");
          // Recordings of release 0.3.0 name no clients and no routers.
          fields.putIfAbsent("inProgress", new BsonArray());
          fields.putIfAbsent("routers", BsonNull.VALUE);
          LoadPoll poll = RecordLines.plain(fields, LoadPoll.class);
          // Encoded, a long recording takes a fraction of the heap.
          byte[] encoded = RecordFormat.FIRST.write(poll);
          polls.put(poll.slice(), () -> RecordFormat.FIRST.read(encoded, LoadPoll.class));
        });
  }
}
