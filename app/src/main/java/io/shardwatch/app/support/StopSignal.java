package io.shardwatch.app.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Lets a long-running command close in order on Ctrl-C or SIGTERM, and exit with its own status.
 */
public final class StopSignal {
  private static final int MAX_CLOSING_SECONDS = 60;
  private static final CompletableFuture<Integer> EXIT_STATUS = new CompletableFuture<>();

  private static volatile Runnable onShutdown = () -> {};

  private final CountDownLatch requested = new CountDownLatch(1);

  private StopSignal() {}

  /** Until a command asks for more, a signal ends the process as it does any Java program. */
  public static void listen() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> onShutdown.run(), "stop-signal"));
  }

  /**
   * For a start, which cannot be unwound: its steps block, and Kafka's classes fail to load once
   * Java shuts down. Nothing has been counted yet, and the data directory outlives any kill.
   */
  public static void haltAtOnce() {
    onShutdown = () -> Halt.now(EXIT_STATUS.getNow(0));
  }

  /** From now on, a signal waits for the command to notice it and to close. */
  public static StopSignal install() {
    var signal = new StopSignal();
    onShutdown =
        () -> {
          signal.requested.countDown();
          Halt.now(EXIT_STATUS.completeOnTimeout(1, MAX_CLOSING_SECONDS, TimeUnit.SECONDS).join());
        };
    return signal;
  }

  public static void exit(int status) {
    EXIT_STATUS.complete(status);
    System.exit(status);
  }

  public boolean isRequested() {
    return requested.getCount() == 0;
  }

  /** Sleeps, and says whether to go on. */
  public boolean pause(Duration time) throws InterruptedException {
    return !requested.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }
}
