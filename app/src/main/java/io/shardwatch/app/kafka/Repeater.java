package io.shardwatch.app.kafka;

import java.time.Duration;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a step on its own thread until closed, and outlives trouble with the brokers. */
public final class Repeater implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Repeater.class);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

  private final Thread thread;

  /**
   * @param cleanUp runs last on the same thread, since Kafka's consumers allow only one
   */
  public Repeater(String name, Duration pause, Runnable step, Runnable cleanUp) {
    thread =
        new Thread(
            () -> {
              try {
                while (true) {
                  Thread.sleep((attempt(name, step) ? pause : AFTER_FAILURE).toMillis());
                }
              } catch (InterruptedException | InterruptException closed) {
                Thread.interrupted();
                cleanUp.run();
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }

  private static boolean attempt(String name, Runnable step) {
    try {
      step.run();
      return true;
    } catch (InterruptException closed) {
      throw closed;
    } catch (RuntimeException e) {
      LOG.warn("{} failed, and will be tried again: {}", name, e.toString());
      return false;
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join(Duration.ofSeconds(10).toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
