package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetailsTest {
  private static final String ORDERS = "shop.orders";

  private final FakeReads cluster = new FakeReads();
  private final Map<String, CollectionDetails> sent = new HashMap<>();
  private Survey survey = cluster.survey(Scope.ALL, sent::put, null);

  DetailsTest() {
    cluster.shard(ORDERS, "{tenant: 1}");
  }

  @Test
  void aTimeOutKeepsThatPartWhileTheOthersMoveOn() {
    run(1);
    cluster.failures.put("definition", FakeReads.TIME_OUT);
    cluster.documents = 7;
    run(3600);
    assertThat(sent.get(ORDERS).indexes()).containsExactly(FakeReads.UNIQUE_EMAIL);
    assertThat(sent.get(ORDERS).collated()).isTrue();
    assertThat(sent.get(ORDERS).sizes().dataBytesByShard()).isEqualTo(Map.of("a", 700L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"definition", "sizes", "queries"})
  void afterARestartNothingIsSentUntilEveryPartHasAnswered(String part) {
    cluster.failures.put(part, FakeReads.TIME_OUT);
    run(300);
    assertThat(sent).isEmpty();
    cluster.failures.clear();
    run(part.equals("queries") ? 61 : 11);
    assertThat(sent).containsKey(ORDERS);
  }

  @Test
  void queriesThatNeverArriveHoldTheIndexesBackForTenMinutesOnly() {
    cluster.failures.put("queries", FakeReads.TIME_OUT);
    run(611);
    assertThat(sent.get(ORDERS).indexes()).isNotEmpty();
    assertThat(sent.get(ORDERS).queries()).isNull();
  }

  @Test
  void aLostRoleMakesThatPartUnknown() {
    run(1);
    cluster.failures.put("definition", FakeReads.NO_ROLE);
    run(61);
    assertThat(sent.get(ORDERS).indexes()).isNull();
    assertThat(sent.get(ORDERS).sizes()).isNotNull();
  }

  @Test
  void aRecreatedCollectionInheritsNothing() {
    run(1);
    sent.clear();
    cluster.create(ORDERS);
    cluster.documents = 7;
    cluster.failures.put("definition", FakeReads.TIME_OUT);
    run(120);
    assertThat(sent).isEmpty();
  }

  @Test
  void aQuietCollectionIsReadEachMinuteAndSentOnce() {
    run(20);
    sent.clear();
    cluster.calls.clear();
    run(600);
    assertThat(cluster.count("sizes")).isEqualTo(10);
    assertThat(sent).isEmpty();
  }

  @Test
  void aMigrationIsFollowedAtOnceAndAgainWhenItsOrphansAreCounted() {
    run(20);
    cluster.lastLogged.put(ORDERS, cluster.millis);
    cluster.documents = 5;
    run(1);
    assertThat(sent.get(ORDERS).sizes().dataBytes()).isEqualTo(500);
    cluster.documents = 2;
    cluster.orphans = 3;
    run(10);
    assertThat(sent.get(ORDERS).sizes().dataBytes()).isEqualTo(200);
  }

  @Test
  void thousandsOfCollectionsCostOneTurnASecondAndDelayNeitherShardedNorNewOnes() {
    IntStream.range(0, 3000).forEach(i -> cluster.create("many.c" + i));
    run(300);
    assertThat(cluster.count("sizes many.")).isBetween(300L, 300L + PollSchedule.BURST);
    assertThat(cluster.count("sizes " + ORDERS)).isEqualTo(6);
    cluster.create("zoo.late");
    run(10);
    assertThat(sent).containsKey("zoo.late");
  }

  @Test
  void collectionsThatKeepChangingStarveNoOther() {
    List<String> busy = IntStream.range(0, 20).mapToObj(i -> "busy.c" + i).toList();
    busy.forEach(namespace -> cluster.shard(namespace, "{k: 1}"));
    for (int second = 0; second < 600; second++) {
      busy.forEach(namespace -> cluster.lastLogged.put(namespace, cluster.millis));
      run(1);
    }
    assertThat(cluster.count("sizes " + ORDERS)).isGreaterThanOrEqualTo(6);
  }

  @Test
  void nothingOutOfScopeIsReadOrEvenListed() {
    Stream.of("shop.users", "shop.secret", "shop.system.js", "crm.leads").forEach(cluster::create);
    var scope =
        new Scope(
            List.of(NamespaceGlob.parse("shop")),
            List.of(NamespaceGlob.parse("*.secret")),
            Map.of());
    survey = cluster.survey(scope, sent::put, null);
    run(5);
    assertThat(sent).containsOnlyKeys(ORDERS, "shop.users");
    assertThat(cluster.calls).noneMatch(call -> call.matches(".*(crm|secret|system).*"));
  }

  @Test
  void oneVisitServesTheDetailsAndTheSample() {
    survey = cluster.survey(Scope.ALL, sent::put, new Sampler(cluster, Set.of(), change -> {}));
    run(1);
    assertThat(sent).containsKey(ORDERS);
    assertThat(Stream.of("list", "sizes", "definition", "queries", "sample").map(cluster::count))
        .containsOnly(1L);
  }

  @Test
  void aSlowServerSpendsAFifthOfItsTimeOnVisits() {
    IntStream.range(0, 1000).forEach(i -> cluster.shard("many.c" + i, "{k: 1}"));
    cluster.millisOf.put("sizes", 4000L);
    run(3600);
    assertThat(4 * cluster.count("sizes")).isBetween(720L, 760L);
  }

  @Test
  void aTimeSeriesCollectionThatIsStoredUnderItsOwnNameIsNotVisited() {
    cluster.create("shop.readings");
    cluster.timeSeries.add("shop.readings");
    run(5);
    assertThat(sent).containsOnlyKeys(ORDERS);
  }

  private void run(int seconds) {
    cluster.run(survey, seconds);
  }
}
