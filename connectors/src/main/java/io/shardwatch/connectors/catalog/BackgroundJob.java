package io.shardwatch.connectors.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Polls a job on a thread of its own, so that its slow reads do not hold up another job of the same
 * task.
 */
final class BackgroundJob implements Job {
  private final Job job;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "shardwatch-background"));

  /** While Kafka takes no records, the job waits. */
  private final BlockingQueue<SourceRecord> unsent = new ArrayBlockingQueue<>(256);

  private final Future<?> polling;

  BackgroundJob(Job job) {
    this.job = job;
    polling =
        thread.submit(
            () -> {
              while (!thread.isShutdown()) {
                for (SourceRecord record : job.poll()) {
                  unsent.put(record);
                }
              }
              return null;
            });
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    if (polling.isDone() && !thread.isShutdown()) {
      try {
        polling.get();
      } catch (ExecutionException e) {
        throw new ConnectException(e.getCause());
      }
    }
    List<SourceRecord> records = new ArrayList<>();
    unsent.drainTo(records);
    return records;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    job.close();
  }
}
