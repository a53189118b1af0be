package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Activity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;

class ActivityRecordsTest {
  @Test
  void aFailedMoveKeepsItsReasonButNoKeyValue() {
    Optional<Activity> failed =
        logged(
            "moveChunk.from",
            "{min: {k: 5}, to: 'b', note: 'aborted', errmsg: 'ExceededTimeLimit: orphans in [{ k:"
                + " \"ann\" }, { k: \"bo\" }) are in use'}");

    assertThat(failed)
        .contains(
            new Activity(
                "db.c",
                Activity.Kind.MIGRATION,
                Activity.Phase.FAILED,
                7000,
                "b",
                KeyValue.of(new BsonInt32(5)),
                0,
                "ExceededTimeLimit: orphans in [{…}) are in use"));
    assertThat(
            logged("moveChunk.from", "{note: 'aborted', errmsg: 'cut short at { k: \"an'}")
                .orElseThrow()
                .error())
        .isEqualTo("cut short at {…}");
  }

  @Test
  void eachEndCountsOnce() {
    assertThat(logged("moveChunk.commit", "{counts: {clonedBytes: 9}}").orElseThrow().bytes())
        .isEqualTo(9);
    assertThat(
            Stream.of("committing", "aborting", "done", "cloning")
                .flatMap(
                    state ->
                        logged("resharding.coordinator.transition", "{newState: '" + state + "'}")
                            .stream()))
        .map(Activity::phase)
        .containsExactly(Activity.Phase.DONE, Activity.Phase.FAILED);
    assertThat(logged("moveChunk.from", "{note: 'success'}")).isEmpty();
    assertThat(logged("moveChunk.to", "{note: 'aborted'}")).isEmpty();
  }

  @Test
  void theShardsPartsOfOneBuildOrReshardAreOne() {
    List<BsonDocument> operations =
        Stream.of(
                "{ns: 'db.c', bytesCopied: 3}",
                "{ns: 'db.c', bytesCopied: 4}",
                "{ns: 'db.d', index: 'k_1'}",
                "{ns: 'db.d', index: 'k_1'}")
            .map(BsonDocument::parse)
            .toList();

    assertThat(ActivityRecords.running(List.of("db.c"), operations, 7000))
        .extracting(Activity::kind, Activity::target, Activity::bytes)
        .containsExactly(
            tuple(Activity.Kind.RESHARD, "", 7L), tuple(Activity.Kind.INDEX_BUILD, "k_1", 0L));
  }

  @Test
  void aReasonBelongsToTheAttemptThatLoggedIt() {
    BsonDocument aborted = entry("moveChunk.from", "{min: {k: 5}, note: 'aborted'}");
    List<BsonDocument> log =
        List.of(
            entry("moveChunk.error", "{min: {k: 5}, errmsg: 'LockTimeout'}"),
            aborted,
            entry("moveChunk.start", "{min: {k: 5}}"),
            aborted);

    assertThat(ActivityRecords.ended(log)).map(Activity::error).containsExactly("LockTimeout", "");
  }

  private static Optional<Activity> logged(String what, String details) {
    return ActivityRecords.ended(List.of(entry(what, details))).stream().findFirst();
  }

  private static BsonDocument entry(String what, String details) {
    return BsonDocument.parse(
        "{what: '%s', ns: 'db.c', time: {$date: 7000}, details: %s}".formatted(what, details));
  }
}
