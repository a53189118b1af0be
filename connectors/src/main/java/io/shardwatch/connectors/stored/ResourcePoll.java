package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.routing.Resources;
import java.time.Duration;
import java.util.function.Consumer;

/** Reads the cluster's resources now and then, and hands them over. */
final class ResourcePoll {
  private static final long ROUND_SECONDS = Duration.ofMinutes(30).toSeconds();
  private static final long RETRY_SECONDS = 60;

  /** After this many, a part that never arrives no longer holds the others back. */
  private static final int PATIENT_TRIES = 5;

  private final ResourceReader reader;
  private final Consumer<Resources> out;
  private long due = Long.MIN_VALUE;
  private int tries;

  ResourcePoll(ResourceReader reader, Consumer<Resources> out) {
    this.reader = reader;
    this.out = out;
  }

  void advance(long now) {
    if (now < due) {
      return;
    }
    Resources latest = reader.read();
    // A record replaces the one from before a restart, so it waits for an answer to each part.
    boolean fit = reader.hasEveryAnswer() || ++tries >= PATIENT_TRIES;
    due = now + (fit ? ROUND_SECONDS : RETRY_SECONDS);
    if (fit && !latest.equals(Resources.UNKNOWN)) {
      out.accept(latest);
    }
  }
}
