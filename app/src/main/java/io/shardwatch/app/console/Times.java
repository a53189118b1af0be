package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.model.engine.Status;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Times as the pages write them: in UTC, like the alerts and the logs.
 *
 * @param now the wall clock. A time of another day has its date
 */
record Times(long now) {

  private static final long DAY = 86_400;

  static Times of(Health health) {
    Status status = health.status();
    return new Times(status == null ? 0 : status.time() + health.lagSeconds());
  }

  /** With its date in any case, for what may be read on another day. */
  static String full(long second) {
    return format("uuuu-MM-dd HH:mm:ss 'UTC'", second);
  }

  String second(long second) {
    return format(dateOf(second) + "HH:mm:ss 'UTC'", second);
  }

  String minute(long second) {
    return format(dateOf(second) + "HH:mm 'UTC'", second);
  }

  private String dateOf(long second) {
    return second / DAY == now / DAY ? "" : "uuuu-MM-dd ";
  }

  private static String format(String pattern, long second) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .format(Instant.ofEpochSecond(second).atZone(ZoneOffset.UTC));
  }
}
