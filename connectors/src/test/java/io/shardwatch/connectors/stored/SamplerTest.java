package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.state.RecordFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
  private static final String ORDERS = "shop.orders";

  private final FakeReads cluster = new FakeReads();

  /** The samples topic, once compacted. */
  private final Map<String, StoredSample> topic = new HashMap<>();

  private Survey survey = restart(Scope.ALL);

  SamplerTest() {
    cluster.shard(ORDERS, "{tenant: 1}");
  }

  @Test
  void aSteadyCollectionIsSampledAtOnceAndThenTwiceAnHour() {
    run(1);
    assertThat(topic.get(ORDERS).fields()).containsExactly("_id", "tenant");
    assertThat(topic.get(ORDERS).hashedFields()).containsExactly("email");
    cluster.documents = 12_000;
    run(3660);
    assertThat(cluster.count("sample")).isEqualTo(3);
  }

  @Test
  void aCollectionThatKeepsGrowingIsSampledOnceAMinute() {
    for (int step = 0; step < 30; step++) {
      run(10);
      cluster.documents *= 2;
    }
    assertThat(cluster.count("sample")).isEqualTo(5);
  }

  @Test
  void anEmptyCollectionIsSampledAgainOnlyWhenItFillsAndThenWithinSeconds() {
    cluster.documents = 0;
    run(601);
    assertThat(cluster.count("sample")).isOne();
    cluster.documents = 500;
    run(5);
    assertThat(topic.get(ORDERS).documents()).hasSize(500);
  }

  @Test
  void aRefineTurnsAHashedFieldIntoATrackedOne() {
    run(1);
    cluster.keys.put(ORDERS, "{tenant: 1, email: 'hashed'}");
    run(10);
    assertThat(topic.get(ORDERS).fields()).containsExactly("_id", "tenant", "email");
    assertThat(topic.get(ORDERS).hashedFields()).isEmpty();
  }

  @Test
  void aWriteFilterAddsItsFieldAndATimeOutDoesNotTakeItAway() {
    run(1);
    cluster.queries =
        List.of(Query.of(BsonDocument.parse("{sku: '(value)'}"), null, true, WriteKind.ONE, 1));
    run(60);
    cluster.failures.put("queries", FakeReads.TIME_OUT);
    run(1900);
    assertThat(cluster.count("sample")).isEqualTo(3);
    assertThat(topic.get(ORDERS).hashedFields()).containsExactly("email", "sku");
  }

  @Test
  void aRoutineSampleWaitsUntilTheOrphansAreGone() {
    run(1);
    cluster.orphans = 3000;
    run(3600);
    assertThat(cluster.count("sample")).isOne();
    cluster.orphans = 0;
    run(60);
    assertThat(cluster.count("sample")).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"overview", "list", "sizes", "definition", "sample"})
  void aTimeOutAfterARestartWithdrawsNothing(String read) {
    cluster.create("shop.users");
    run(1);
    survey = restart(Scope.ALL);
    cluster.failures.put(read, FakeReads.TIME_OUT);
    run(600);
    assertThat(topic).containsOnlyKeys(ORDERS, "shop.users");
  }

  @Test
  void aSampleThatKeepsTimingOutIsTriedLessAndLess() {
    cluster.failures.put("sample", FakeReads.TIME_OUT);
    run(3600);
    assertThat(cluster.count("sample")).isEqualTo(10);
  }

  @Test
  void aLostRoleWithdrawsTheSample() {
    run(1);
    cluster.failures.put("definition", FakeReads.NO_ROLE);
    run(60);
    assertThat(topic).isEmpty();
  }

  @Test
  void whatWasDroppedOrExcludedDuringARestartIsWithdrawn() {
    Stream.of("shop.dropped", "shop.secret", "gone.all").forEach(cluster::create);
    run(1);
    assertThat(topic).hasSize(4);
    cluster.collections.keySet().removeAll(Set.of("shop.dropped", "gone.all"));
    var scope = new Scope(List.of(), List.of(NamespaceGlob.parse("*.secret")), Map.of());
    survey = restart(scope);
    run(1);
    assertThat(topic).containsOnlyKeys(ORDERS);
  }

  @Test
  void ofTooManyCollectionsTheLargestAreSampledAtABoundedRate() {
    IntStream.range(0, 400).forEach(i -> cluster.create("many.c" + i));
    cluster.create("zoo.large");
    cluster.documentsOf.put("zoo.large", 50_000L);
    run(300);
    assertThat(cluster.count("sample")).isLessThanOrEqualTo(PollSchedule.BURST + 300 / 5);
    run(1500);
    assertThat(topic).hasSize(Sampler.MAX_COLLECTIONS).containsKey("zoo.large");
  }

  private Survey restart(Scope scope) {
    return cluster.survey(
        scope, (namespace, details) -> {}, new Sampler(cluster, topic.keySet(), this::compact));
  }

  private void compact(SampleChange change) {
    topic.compute(
        change.namespace(),
        (namespace, old) ->
            change.value() == null
                ? null
                : RecordFormat.FIRST.read(change.value(), StoredSample.class));
  }

  private void run(int seconds) {
    cluster.run(survey, seconds);
  }
}
