package io.shardwatch.app.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReviewDeskTest {

  private final AtomicLong nanos = new AtomicLong();
  private final Simulation simulation =
      new Simulation(
          Scenario.parse(
              "{shards: 2, duration: 5m, collections: [{name: a.b, key: '{_id: 1}', writes: [{rate:"
                  + " 10}]}]}"),
          6000,
          1);
  private final StagedMonitor monitor = new StagedMonitor(simulation.catalog(), Scope.ALL, null);
  private final ReviewDesk desk = new ReviewDesk(monitor, nanos::get);

  @AfterEach
  void stop() {
    monitor.close();
  }

  @Test
  void theSameQuestionIsAnsweredOnceWhileTheAnswerIsFresh() {
    assertThat(desk.answer("a.b", "a", brief -> "first")).isEqualTo("first");
    assertThat(desk.answer("a.b", "a", brief -> "second")).isEqualTo("first");
    assertThat(desk.answer("a.b", "b", brief -> "other")).isEqualTo("other");
    nanos.set(ReviewDesk.ANSWER_FRESH_FOR.toNanos());
    assertThat(desk.answer("a.b", "a", brief -> "third")).isEqualTo("third");
  }

  @Test
  void aStudyIsReusedUntilItIsOldOrAnAlertChanges() {
    assertThat(studiedAfter(6000, 6020)).isEqualTo(6020);
    assertThat(studiedAfter(6020, 6030)).isEqualTo(6020);
    nanos.set(ReviewDesk.STUDY_FRESH_FOR.toNanos());
    assertThat(studiedAfter(6030, 6040)).isEqualTo(6040);

    assertThat(studiedAfter(6040, 6300)).isEqualTo(6300);
    assertThat(monitor.verdicts().firing()).isNotEmpty();
  }

  private long studiedAfter(long from, long until) {
    LongStream.range(from, until)
        .forEach(second -> monitor.play(simulation.writesAt(second), second + 1));
    monitor.showLatest();
    return desk.study("a.b", List.of()).at();
  }
}
