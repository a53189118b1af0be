package io.shardwatch.app.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Lets a long-running command close in order on Ctrl-C or SIGTERM, and exit with its own status.
 */
public final class StopSignal {
  private static final Duration MAX_CLOSING_TIME = Duration.ofSeconds(60);
  private static final CompletableFuture<Integer> EXIT_STATUS = new CompletableFuture<>();

  private final CountDownLatch requested = new CountDownLatch(1);

  private StopSignal() {}

  public static StopSignal install() {
    var signal = new StopSignal();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  signal.requested.countDown();
                  Runtime.getRuntime()
                      .halt(
                          EXIT_STATUS
                              .completeOnTimeout(1, MAX_CLOSING_TIME.toSeconds(), TimeUnit.SECONDS)
                              .join());
                },
                "stop-signal"));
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
