package io.shardwatch.app.testing;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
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
                batch.run();
                java.util.concurrent.locks.LockSupport.parkNanos(next - System.nanoTime());
              }
            },
            task -> new Thread(task, "load").start());
  }

  public static List<Document> documents(int count, IntFunction<Document> document) {
    return IntStream.range(0, count).mapToObj(document).toList();
  }

  @Override
  public void close() {
    stopped.set(true);
    running.join();
  }
}
