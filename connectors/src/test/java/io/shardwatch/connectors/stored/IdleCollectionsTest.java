package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleCollectionsTest {
  private static final String ORDERS = "shop.orders";

  private final FakeReads cluster = new FakeReads();
  private final Inventory inventory = new Inventory(cluster, Scope.ALL);
  private Survey survey = surveyWith(null);

  IdleCollectionsTest() {
    cluster.shard(ORDERS, "{k: 1}");
    IntStream.range(0, 500).forEach(i -> cluster.shard("many.sharded" + i, "{k: 1}"));
    IntStream.range(0, 500).forEach(i -> cluster.create("many.plain" + i));
    run(60, pollWith(Work.NONE));
  }

  @Test
  void theyShareOneVisitInFiveSeconds() {
    run(600, pollWith(Work.NONE));
    assertThat(cluster.count("sizes")).isEqualTo(120);
  }

  @Test
  void anEmptyOneGetsNoQuickVisitsUntilItIsWrittenTo() {
    cluster.collections.keySet().retainAll(Set.of(ORDERS));
    cluster.keys.keySet().retainAll(Set.of(ORDERS));
    cluster.documents = 0;
    survey = surveyWith(new Sampler(cluster, Set.of(), change -> {}));
    run(60, pollWith(Work.NONE));

    run(600, pollWith(Work.NONE));
    assertThat(cluster.count("sizes " + ORDERS)).isEqualTo(10);
    run(60, pollWith(new Work(0, 0, 1, 0)));
    assertThat(cluster.count("sizes " + ORDERS)).isEqualTo(12);
  }

  @ParameterizedTest
  @CsvSource({"0, 1, 1", "11, 0, 1", "10, 0, 0"})
  void aWriteOrMoreReadsThanTheSurveysOwnBringAVisitAtOnce(long reads, long writes, long visits) {
    run(10, pollWith(new Work(reads, 0, writes, 0)));
    assertThat(cluster.count("sizes " + ORDERS)).isEqualTo(visits);
  }

  @Test
  void aBusyCollectionIsVisitedEachMinuteUntilItHasRestedForFive() {
    run(600, pollWith(new Work(0, 0, 1, 0)));
    assertThat(cluster.count("sizes " + ORDERS)).isEqualTo(11);
    run(330, pollWith(Work.NONE));
    assertThat(cluster.count("sizes " + ORDERS)).isEqualTo(6);
    run(600, pollWith(Work.NONE));
    assertThat(cluster.count("sizes " + ORDERS)).isZero();
  }

  @Test
  void aMigrationOfAnIdleCollectionDoesNotWaitForTheRound() {
    cluster.lastLogged.put(ORDERS, cluster.millis);
    run(20, pollWith(Work.NONE));
    assertThat(cluster.count("sizes " + ORDERS)).isOne();
  }

  @Test
  void withoutPollsNoCollectionCountsAsIdle() {
    run(330, LoadPoll.blank(0));
    run(100, LoadPoll.blank(0));
    assertThat(cluster.count("sizes")).isEqualTo(200);
  }

  private Survey surveyWith(Sampler sampler) {
    return new Survey(
        cluster, inventory, new DetailsLog((namespace, sent) -> {}), sampler, () -> cluster.millis);
  }

  private static LoadPoll pollWith(Work onOrders) {
    return new LoadPoll(0, 10_000, Map.of(ORDERS, Map.of("a", onOrders)), List.of(), List.of(), 0);
  }

  private void run(int seconds, LoadPoll every10Seconds) {
    cluster.calls.clear();
    for (int second = 0; second < seconds; second += 10) {
      inventory.learnFrom(every10Seconds, cluster.millis / 1000);
      cluster.run(survey, 10);
    }
  }
}
