package io.shardwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BackgroundJobTest {
  private final BlockingQueue<Supplier<List<SourceRecord>>> polls = new LinkedBlockingQueue<>();

  @Test
  @Timeout(20)
  void aSlowJobHoldsNothingUpAndItsRecordsAndItsFailureBothArrive() throws InterruptedException {
    var record = new SourceRecord(Map.of(), Map.of(), "t", null, 1);
    try (var job =
        new BackgroundJob(
            new Job() {
              @Override
              public List<SourceRecord> poll() throws InterruptedException {
                return polls.take().get();
              }

              @Override
              public void close() {}
            })) {
      List<SourceRecord> sent = job.poll();
      assertThat(sent).isEmpty();
      polls.add(() -> List.of(record));
      while (sent.isEmpty()) {
        sent = job.poll();
      }
      assertThat(sent).containsExactly(record);

      polls.add(
          () -> {
            throw new IllegalStateException("broken");
          });
      assertThatThrownBy(
              () -> {
                while (job.poll().isEmpty()) {
                  Thread.sleep(1);
                }
              })
          .hasRootCauseMessage("broken");
    }
  }
}
