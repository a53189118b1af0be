package io.shardwatch.app.query;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Bounds how much of one kind of work runs and waits, so that requests cannot fill the heap. */
public final class Bulkhead {
  /** The request was not taken, and can be sent again. */
  public static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Full() {
      super("the monitor is busy with other requests; try again in a few seconds");
    }
  }

  private final Semaphore admitted;
  private final Semaphore running;

  public Bulkhead(int maxRunning, int maxWaiting) {
    admitted = new Semaphore(maxRunning + maxWaiting);
    running = new Semaphore(maxRunning, true);
  }

  public <T> T run(Supplier<T> work) {
    if (!admitted.tryAcquire()) {
      throw new Full();
    }
    running.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      running.release();
      admitted.release();
    }
  }
}
