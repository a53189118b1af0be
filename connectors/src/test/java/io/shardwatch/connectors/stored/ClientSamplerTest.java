package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoException;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.InProgress;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientSamplerTest {
  private static final BsonDocument ROW =
      BsonDocument.parse(
          "{_id: {shard: 'a', ns: 'db.c', application: 'importer', operation: 'remove'}, seen: 2}");

  private int looks;
  private boolean failing;
  private final ClientSampler sampler =
      new ClientSampler(
          () -> {
            looks++;
            if (failing) {
              throw new MongoException("a shard does not answer");
            }
            return List.of(ROW);
          },
          Scope.ALL);

  /** Each shard is busy for that many milliseconds of ten seconds. */
  private static LoadPoll poll(long first, long second) {
    return new LoadPoll(
        0,
        10_000,
        Map.of(
            "db.c",
            Map.of(
                "a", new Work(0, 0, 100, 1000 * first), "b", new Work(0, 0, 100, 1000 * second))),
        List.of(),
        List.of(),
        0);
  }

  private LoadPoll after(LoadPoll poll) {
    sampler.addTo(poll);
    IntStream.range(0, 20).forEach(turn -> sampler.advance());
    return sampler.addTo(LoadPoll.blank(10));
  }

  @ParameterizedTest
  @CsvSource({"100, 10, 0", "5000, 4800, 1", "5000, 1000, 5"})
  void itLooksMostWhileAShardStandsOutAndNeverAtAnIdleCluster(
      long first, long second, int expected) {
    after(poll(first, second));

    assertThat(looks).isEqualTo(expected);
  }

  private int looksOver(int polls, long first, long second) {
    looks = 0;
    for (int i = 0; i < polls; i++) {
      sampler.addTo(poll(first, second));
      IntStream.range(0, 20).forEach(turn -> sampler.advance());
    }
    return looks;
  }

  @Test
  void anEvenClusterGetsTwoLooksAMinuteAlsoAfterOneUnevenPoll() {
    assertThat(looksOver(6, 3000, 3000)).isEqualTo(2);
    assertThat(looksOver(1, 5000, 3000) + looksOver(5, 3000, 3000)).isEqualTo(2);
  }

  @Test
  void aShardThatTurnsHotIsLookedAtFromItsSecondPoll() {
    looksOver(6, 3000, 3000);
    looksOver(1, 6000, 3000);

    assertThat(looksOver(2, 6000, 3000)).isEqualTo(10);
  }

  @Test
  void aPollWithoutAnyWorkCallsForNoLook() {
    after(LoadPoll.blank(0));

    assertThat(looks).isZero();
  }

  @Test
  void theNextPollHasWhatTheLooksSawOnce() {
    assertThat(after(poll(5000, 1000)).inProgress())
        .containsExactly(new InProgress("a", "db.c", "importer", "delete", 10));
    assertThat(sampler.addTo(LoadPoll.blank(20)).inProgress()).isEmpty();
  }

  @Test
  void aLookThatFailsIsNotRepeated() {
    failing = true;

    assertThat(after(poll(5000, 1000)).inProgress()).isEmpty();
    assertThat(looks).isEqualTo(1);
  }
}
