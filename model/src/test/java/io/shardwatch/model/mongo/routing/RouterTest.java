package io.shardwatch.model.mongo.routing;

import static io.shardwatch.model.testing.Fixtures.byId;
import static io.shardwatch.model.testing.Fixtures.chunk;
import static io.shardwatch.model.testing.Fixtures.insert;
import static io.shardwatch.model.testing.Fixtures.snapshot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.testing.Fixtures;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class RouterTest {
  private final Catalog catalog = new Catalog();
  private final Router router = new Router(catalog);
  private CatalogDiff connector = new CatalogDiff();

  @Test
  void aBacklogIsRoutedByTheMapOfItsOwnTimeAfterTheServerForgotIt() {
    publish(snapshot(100, chunk(null, null, "a", 100)));
    publish(snapshot(210, chunk(null, 5, "a", 100), chunk(5, null, "b", 200)));
    connector = new CatalogDiff();
    publish(snapshot(900, chunk(null, null, "c", 800)));

    assertThat(Stream.of(150, 250, 850).map(second -> shardOf(insert(second, 1, 5))))
        .containsExactly("a", "b", "c");
    assertThat(shardOf(insert(250, 1, 4))).isEqualTo("a");
  }

  @Test
  void theLogPlacesMovesThatWereBothMadeAndForgottenInAnOutage() {
    publish(snapshot(100, chunk(null, null, "a", 100)));
    connector = new CatalogDiff();
    publish(
        snapshot(900, chunk(null, 3, "a", 100), chunk(3, null, "d", 800)),
        logged(3, 9, "c", 200_700),
        logged(3, 6, "b", 200_200),
        logged(5, null, "b", 400_000));

    assertThat(Stream.of(200, 201, 401, 801).map(second -> shardOf(insert(second, 1, 5))))
        .containsExactly("a", "c", "b", "d");
    assertThat(Stream.of(2, 4, 9).map(key -> shardOf(insert(500, 1, key))))
        .containsExactly("a", "c", "b");
  }

  @Test
  void theLogNeverOverrulesAChunksOwnHistory() {
    publish(
        snapshot(900, chunk(null, 5, "c", 200), chunk(5, null, "d", 800)),
        logged(0, 9, "b", 200_100));

    assertThat(Stream.of(4, 5).map(key -> shardOf(insert(500, 1, key)))).containsExactly("c", "b");
  }

  @Test
  void aLoggedMoveOfAnEarlierCollectionOfThatNameIsLeftOut() {
    assertThat(publish(snapshot(900, chunk(null, null, "a", 800)), logged(0, 9, "b", 50_000)))
        .filteredOn(CatalogEntry.Ownership.class::isInstance)
        .hasSize(1);
  }

  @Test
  void aPollSendsOnlyWhatChanged() {
    publish(snapshot(100, chunk(null, 0, "a", 100), chunk(0, null, "a", 100)));

    assertThat(publish(snapshot(101, chunk(null, 0, "a", 100), chunk(0, null, "a", 100))))
        .singleElement()
        .isInstanceOf(CatalogEntry.Progress.class);
    assertThat(publish(snapshot(103, chunk(null, 0, "a", 100), chunk(0, null, "b", 102))))
        .hasSize(2)
        .startsWith(chunk(0, null, "b", 102).history().get(0));
  }

  @Test
  void writesBeforeShardCollectionWentToThePrimary() {
    publish(snapshot(120, chunk(null, 0, "a", 100), chunk(0, null, "b", 100)));
    assertThat(router.route(byId("db.c", Fixtures.COLLECTION, 99)))
        .isEqualTo(new Route.Unsharded("c"));
  }

  @Test
  void aStaleCatalogStillPlacesWhatItKnewAndNothingElse() {
    publish(snapshot(120, chunk(null, null, "a", 100)));
    assertThat(shardOf(byId("db.old", new UUID(2, 2), 110))).isEqualTo("c");

    assertThat(shardOf(insert(500, 1, 1))).isEqualTo("a");
    assertThat(shardOf(byId("db.old", new UUID(2, 2), 500))).isEqualTo("c");
    assertThat(router.route(byId("db.new", new UUID(3, 3), 500))).isEqualTo(new Route.Unrouted());
  }

  @Test
  void aCollectionDroppedWhileTheConnectorWasDownNoLongerMatchesByName() {
    publish(snapshot(120, chunk(null, null, "a", 100)));
    connector = new CatalogDiff();
    publish(snapshot(300));
    publish(snapshot(400));

    assertThat(shardOf(byId("db.c", null, 150))).isEqualTo("a");
    assertThat(shardOf(byId("db.c", null, 350))).isEqualTo("c");
  }

  @Test
  void aMovedPrimaryAppliesFromTheMove() {
    publish(snapshot(100));
    publish(snapshot(200));
    publish(snapshot(300).append("databases", BsonArray.parse("[{_id: 'db', primary: 'a'}]")));
    assertThat(Stream.of(150, 250).map(second -> shardOf(byId("db.x", null, second))))
        .containsExactly("c", "a");
  }

  @Test
  void aTornMapIsRefused() {
    assertThatThrownBy(
            () -> Snapshot.parse(snapshot(100, chunk(null, 0, "a", 100), chunk(1, null, "a", 100))))
        .hasMessageContaining("db.c do not cover MinKey to MaxKey");
  }

  @Test
  void expiryRemovesThePastAndChangesNoLaterRoute() {
    var random = new SplittableRandom(7);
    Map<Long, String[]> owners = new TreeMap<>();
    String[] shards = Collections.nCopies(10, "a").toArray(String[]::new);
    var since = new long[10];
    for (long at = 100; at < 1100; at += 10) {
      int moved = random.nextInt(10);
      shards[moved] = List.of("a", "b", "c").get(random.nextInt(3));
      since[moved] = at;
      owners.put(at, shards.clone());
      publish(
          snapshot(
              at,
              IntStream.range(0, 10)
                  .mapToObj(
                      i -> chunk(i == 0 ? null : i, i == 9 ? null : i + 1, shards[i], since[i]))
                  .toArray(Chunk[]::new)));
    }
    List<String> expired = catalog.expired(ClusterTime.of(700, 0));
    expired.forEach(catalog::remove);

    assertThat(expired).hasSize(60);
    owners.forEach(
        (at, expected) -> {
          if (at >= 700) {
            assertThat(IntStream.range(0, 10).mapToObj(key -> shardOf(insert(at, 1, key))))
                .containsExactly(expected);
          }
        });
  }

  @Test
  void aDroppedCollectionExpiresWhole() {
    publish(snapshot(120, chunk(null, 0, "a", 100), chunk(0, null, "b", 100)));
    publish(snapshot(200));

    assertThat(catalog.expired(ClusterTime.of(199, 0))).isEmpty();
    catalog.expired(ClusterTime.of(200, 0)).forEach(catalog::remove);
    assertThat(catalog.chunksOf(Fixtures.COLLECTION)).isNull();
    assertThat(catalog.layoutAt("db.c", ClusterTime.of(150, 0))).isNull();
  }

  private static LoggedMove logged(Integer min, Integer max, String to, long millis) {
    return new LoggedMove("db.c", chunk(min, max, to, 0).range(), millis, to);
  }

  private List<CatalogEntry> publish(BsonDocument snapshot, LoggedMove... unseen) {
    List<CatalogEntry> entries = connector.next(Snapshot.parse(snapshot), List.of(unseen));
    entries.forEach(
        entry ->
            catalog.apply(
                RecordFormat.FIRST.read(RecordFormat.FIRST.write(entry), CatalogEntry.class)));
    return entries;
  }

  private String shardOf(FeedRecord.Write write) {
    return router.route(write).shard();
  }

  @Test
  void aDroppedDatabaseRoutesItsBacklogAndThenExpires() {
    var diff = new CatalogDiff();
    var catalog = new Catalog();
    Stream.of(Fixtures.snapshot(100), Fixtures.snapshot(200).append("databases", new BsonArray()))
        .forEach(
            snapshot ->
                diff.next(Snapshot.parse(snapshot))
                    .forEach(
                        entry ->
                            catalog.apply(
                                RecordFormat.FIRST.read(
                                    RecordFormat.FIRST.write(entry), CatalogEntry.class))));
    assertThat(catalog.primaryAt("db.x", ClusterTime.of(150, 0))).isEqualTo("c");
    assertThat(catalog.expired(ClusterTime.of(150, 0))).isEmpty();
    assertThat(catalog.expired(ClusterTime.of(201, 0))).containsExactly("primary/db/0");
  }
}
