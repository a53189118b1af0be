package io.shardwatch.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.DumpLines;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.Fixtures;
import io.shardwatch.simulation.ChangeEvents;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

class LimitsTest {
  @Test
  void aKeyIsReadUpToItsLimitAndRefusedPastIt() {
    // The document, the type, the name and the string's frame take the rest.
    int fits = Limits.KEY_BYTES - 15;
    assertThat(withId(new BsonString("x".repeat(fits))))
        .allMatch(FeedRecord.Write.class::isInstance);
    assertThat(withId(new BsonString("x".repeat(fits + 1))))
        .containsOnly(new FeedRecord.Malformed("documentKey is larger than the limit of 64 KiB"));
  }

  @Test
  void nestingIsReadBeyondMongoDbsLimitAndRefusedPastOurs() {
    assertThat(withId(nested(Limits.DEPTH - 2))).allMatch(FeedRecord.Write.class::isInstance);
    assertThat(withId(nested(Limits.DEPTH)))
        .containsOnly(new FeedRecord.Malformed(Limits.TOO_DEEP));
  }

  @Test
  void shardTotalsStayExactAndReplaysKnownPastTheLimitOfCollections() {
    var replay = new Replay(Fixtures.twoChunks(), Scope.ALL, RuleSettings.DEFAULT);
    int collections = Limits.COLLECTIONS + 700;
    // In the second slice they come in another order, so that the judge has to refuse some too.
    for (int second : List.of(200, 210)) {
      for (int i = 0; i < collections; i++) {
        ClusterTime time = ClusterTime.of(second, i);
        var write =
            new FeedRecord.Write(
                Operation.DELETE,
                time,
                "db.c" + (second == 200 ? i : collections - 1 - i),
                null,
                new BsonDocument("_id", new BsonInt32(i)),
                ResumeTokens.at(time),
                0);
        replay.accept(write);
        replay.accept(write);
      }
    }
    Status status = replay.finish();
    assertThat(status.writes().values().stream().mapToLong(counts -> counts.on("c")).sum())
        .isEqualTo(status.events().skipped().duplicates())
        .isEqualTo(2L * collections);
    assertThat(status.writes().size()).isEqualTo(Limits.COLLECTIONS + 1);
    assertThat(status.untrackedWrites()).isEqualTo(3 * 700);
  }

  private static List<FeedRecord> withId(BsonValue id) {
    BsonDocument event =
        ChangeEvents.of(Fixtures.insert(200, 1, 1))
            .append("documentKey", new BsonDocument("_id", id));
    return List.of(
        FeedDecoder.decode(null, BsonBytes.of(event)), DumpLines.parse(event.toJson()).record());
  }

  private static BsonValue nested(int levels) {
    return levels == 0 ? BsonNull.VALUE : new BsonArray(List.of(nested(levels - 1)));
  }
}
