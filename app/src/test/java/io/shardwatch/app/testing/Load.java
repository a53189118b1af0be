package io.shardwatch.app.testing;

import com.mongodb.MongoException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bson.Document;

/** Runs a batch of writes once a second, until closed. Closing fails if any batch did. */
public final class Load implements AutoCloseable {
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final CompletableFuture<Void> running;

  public Load(Runnable batch) {
    running =
        CompletableFuture.runAsync(
            () -> {
              while (!stopped.get()) {
                long next = System.nanoTime() + Duration.ofSeconds(1).toNanos();
                attempt(batch);
                LockSupport.parkNanos(next - System.nanoTime());
              }
            },
            task -> new Thread(task, "load").start());
  }

  private static void attempt(Runnable batch) {
    try {
      batch.run();
    } catch (MongoException e) {
      // A batch that straddles the end of a reshard cannot be retried; MongoDB applies part of it.
      if (!e.getMessage().contains("Incomplete history")) {
        throw e;
      }
    }
  }

  public static List<Document> documents(int count, IntFunction<Document> document) {
    return IntStream.range(0, count).mapToObj(document).toList();
  }

  @Override
  public void close() {
    if (!stopped.getAndSet(true)) {
      running.join();
    }
  }
}
