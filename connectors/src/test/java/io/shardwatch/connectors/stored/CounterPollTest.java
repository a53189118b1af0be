package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoException;
import com.mongodb.ReadPreference;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.CounterReading.OwnWork;
import io.shardwatch.model.mongo.polls.CounterReading.Row;
import io.shardwatch.model.mongo.polls.Latency;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterPollTest implements CounterReads {
  private static final Scope SCOPE =
      new Scope(List.of(), List.of(NamespaceGlob.parse("db.secret*")), Map.of());

  private final FakeReads cluster = new FakeReads();
  private final Map<String, Long> readsPerSecond = new TreeMap<>();
  private final List<String> asked = new ArrayList<>();
  private final CounterPoll poll =
      new CounterPoll(this, new Inventory(cluster, SCOPE), SCOPE, this::epochMillis);
  private MongoException ofAllFails;
  private MongoException ofOneFails;
  private String secondary = "host";
  private long second;
  private long millisPerCall;

  @Test
  void oneCallLeavesOutViewsAndWhatIsExcluded() {
    List.of("db.c", "db.secret", "db.system.buckets.ts", "db.system.buckets.secrets")
        .forEach(name -> create(name, 5));
    List.of("db.view", "db.ts", "db.secrets", "db.system.views")
        .forEach(name -> readsPerSecond.put(name, 10L));
    next();

    assertThat(readsIn(next())).isEqualTo(Map.of("db.c", 50L, "db.ts", 50L));
    assertThat(asked).containsExactly("all");
  }

  @Test
  void missingSecondariesAreLookedForOnceAMinuteAndThenAskedInEveryPoll() {
    create("db.c", 5);
    assertThat(callsInPolls(8)).containsExactly(2, 1, 1, 1, 1, 1, 2, 1);
    secondary = "another";
    assertThat(callsInPolls(6)).containsExactly(1, 1, 1, 1, 5, 5);
    assertThat(readsIn(next())).isEqualTo(Map.of("db.c", 100L));
  }

  private List<Integer> callsInPolls(int polls) {
    List<Integer> calls = new ArrayList<>();
    while (calls.size() < polls) {
      next();
      calls.add(asked.size());
    }
    return calls;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimeSeriesCollectionIsKnownWithoutBuckets(boolean inOneCall) {
    create("db.readings", 5);
    cluster.timeSeries.add("db.readings");
    ofAllFails = inOneCall ? null : FakeReads.NO_ROLE;
    next();
    LoadPoll polled = next();
    assertThat(readsIn(polled)).isEqualTo(Map.of("db.readings", 50L));
    assertThat(polled.timeSeries()).containsExactly("db.readings");
  }

  @Test
  void aRefusalFallsBackAtOnceAndIsTriedAgainAfterTenMinutes() {
    create("db.c", 5);
    ofAllFails = FakeReads.NO_ROLE;
    next();
    ofAllFails = null;

    assertThat(readsIn(next())).isEqualTo(Map.of("db.c", 50L));
    assertThat(asked).containsExactly("db.c");
    IntStream.range(0, 58).forEach(i -> next());
    assertThat(readsIn(next())).isEqualTo(Map.of("db.c", 50L));
    assertThat(asked).containsExactly("all", "all");
  }

  @Test
  void timeOutsAreUnknownAndTheThirdFallsBack() {
    create("db.c", 5);
    next();
    ofAllFails = FakeReads.TIME_OUT;

    assertThat(List.of(next(), next())).containsExactly(LoadPoll.blank(20), LoadPoll.blank(30));
    assertThat(readsIn(next())).isEqualTo(Map.of("db.c", 150L));
    ofOneFails = FakeReads.TIME_OUT;
    assertThat(next()).isEqualTo(LoadPoll.blank(50));
  }

  @Test
  void afterTimeOutsOneCallIsTriedAgainSoonAndThenEverLessOften() {
    create("db.c", 5);
    ofAllFails = FakeReads.TIME_OUT;
    List<Long> tries = new ArrayList<>();
    while (second < 2200) {
      next();
      if (asked.contains("all")) {
        tries.add(second);
      }
    }

    assertThat(tries).containsExactly(10L, 20L, 30L, 60L, 120L, 240L, 480L, 960L, 1560L, 2160L);
  }

  @Test
  void countersThatAreAllWithheldAreUnknown() {
    create("db.c", 5);
    ofAllFails = FakeReads.NO_ROLE;
    ofOneFails = FakeReads.NO_ROLE;
    next();

    assertThat(next()).isEqualTo(LoadPoll.blank(20));
  }

  @Test
  void thousandsOfCollectionsCostNoMoreAndTheBusiestAreReadEachTime() {
    IntStream.range(0, 2000).forEach(i -> create("db.c" + i, i == 777 ? 90 : 0));
    cluster.shard("db.sharded", "{k: 1}");
    readsPerSecond.put("db.sharded", 3L);
    ofAllFails = FakeReads.NO_ROLE;
    next();
    LoadPoll early = next();
    assertThat(readsIn(early)).isEqualTo(Map.of("db.sharded", 30L));
    assertThat(early.unmeasured()).isEqualTo(2000);

    for (int i = 0; i < 70; i++) {
      next();
      assertThat(asked).hasSizeLessThanOrEqualTo(2 * CounterTurns.PER_POLL + 1);
    }
    LoadPoll late = next();
    assertThat(readsIn(late)).isEqualTo(Map.of("db.sharded", 30L, "db.c777", 900L));
    assertThat(late.unmeasured()).isZero();
    assertThat(asked).contains("db.c777");
  }

  @Test
  void aSlowClusterGetsFewerTurnsInAPollAndStillEveryCollection() {
    IntStream.range(0, 50).forEach(i -> create("db.c" + i, 0));
    ofAllFails = FakeReads.NO_ROLE;
    millisPerCall = 170;

    assertThat(IntStream.range(0, 6).map(i -> next().unmeasured()))
        .containsExactly(0, 50, 28, 4, 2, 0);
  }

  @Override
  public long epochMillis() {
    return 1000 * second + millisPerCall * asked.size();
  }

  @Override
  public List<Row> ofAll(ReadPreference member, int limit) {
    asked.add("all");
    if (ofAllFails != null) {
      throw ofAllFails;
    }
    return readsPerSecond.keySet().stream().map(name -> rowOf(name, member)).toList();
  }

  @Override
  public List<Row> of(String namespace, ReadPreference member) {
    asked.add(namespace);
    if (ofOneFails != null) {
      throw ofOneFails;
    }
    return List.of(rowOf(namespace, member));
  }

  private Row rowOf(String namespace, ReadPreference member) {
    String host = member.isSecondaryOk() ? secondary : "host";
    var reads = new Latency(second * readsPerSecond.get(namespace), 0, 0, 0);
    return new Row("a", host, namespace, reads, new Latency(0, 0, 0, 0), 0, OwnWork.NONE);
  }

  private void create(String namespace, long rate) {
    cluster.create(namespace);
    readsPerSecond.put(namespace, rate);
  }

  private LoadPoll next() {
    asked.clear();
    second += 10;
    return poll.take(second);
  }

  private static Map<String, Long> readsIn(LoadPoll poll) {
    Map<String, Long> reads = new TreeMap<>();
    poll.work().forEach((namespace, byShard) -> reads.put(namespace, byShard.get("a").reads()));
    return reads;
  }
}
