package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoException;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class QueryPollTest {
  private static final int HOUR = 3600;
  private static final int WEEK = 7 * 24 * HOUR;

  private final FakeReads cluster = new FakeReads();
  private final Map<String, CollectionDetails> sent = new HashMap<>();
  private final Survey survey = cluster.survey(Scope.ALL, sent::put, null);

  QueryPollTest() {
    IntStream.range(0, 4).forEach(i -> cluster.shard("shop.c" + i, "{k: 1}"));
    cluster.samplingChangedAt = -WEEK;
  }

  @Test
  void oldSamplesAreScannedOnceForAllCollections() {
    cluster.sampling = false;
    cluster.run(survey, 6 * HOUR);
    assertThat(cluster.count("queries")).isOne();
  }

  @Test
  void nothingIsScannedForCollectionsThatWereNeverSampled() {
    cluster.sampling = null;
    cluster.run(survey, HOUR);
    assertThat(cluster.count("queries")).isZero();
    assertThat(sent.get("shop.c0").queries()).as("none, and not unknown").isEmpty();
  }

  @Test
  void aServerWithoutSamplingLeavesTheQueriesUnknown() {
    cluster.sampling = null;
    cluster.failures.put("probe", new MongoException(40324, "unrecognized pipeline stage"));
    cluster.run(survey, 60);
    assertThat(sent.get("shop.c0").queries()).isNull();
  }

  @Test
  void aWeekOfSamplesIsScannedForAHalfPercentOfTheTime() {
    cluster.millisOf.put("queries", 18_000L);
    cluster.run(survey, 6 * HOUR);
    assertThat(cluster.count("queries")).isEqualTo(6);
  }

  @Test
  void samplingThatIsTurnedOnIsReadSoonAndThenLessAndLess() {
    cluster.sampling = false;
    cluster.millisOf.put("queries", 18_000L);
    cluster.run(survey, HOUR);
    cluster.sampling = true;
    cluster.samplingChangedAt = HOUR;
    cluster.run(survey, 250);
    assertThat(cluster.count("queries")).isEqualTo(3);
    cluster.run(survey, 3000);
    assertThat(cluster.count("queries")).isEqualTo(6);
  }

  @Test
  void theLastSamplesAreReadAfterSamplingIsTurnedOff() {
    cluster.run(survey, 100);
    cluster.sampling = false;
    cluster.samplingChangedAt = 100;
    cluster.run(survey, 90);
    cluster.queries = List.of(CollectionDetails.Query.of(new BsonDocument(), null, false, null, 1));
    cluster.run(survey, 200);
    assertThat(sent.get("shop.c0").queries()).hasSize(1);
    cluster.calls.clear();
    cluster.run(survey, HOUR);
    assertThat(cluster.count("queries")).isZero();
  }

  @Test
  void aScanThatTimesOutIsNotRepeatedForHours() {
    cluster.millisOf.put("queries", 300_000L);
    cluster.failures.put("queries", FakeReads.TIME_OUT);
    cluster.run(survey, 6 * HOUR);
    assertThat(cluster.count("queries")).isOne();
    assertThat(sent.get("shop.c0").indexes()).isNotEmpty();
  }
}
