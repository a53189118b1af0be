package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import java.io.IOException;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a monitor's metrics. */
final class Scraped {
  private static final Pattern COUNTED =
      Pattern.compile("shardwatch_events_total\\{.*outcome=\"counted\"} (\\S+)");

  private static final Pattern EVENT_TIME =
      Pattern.compile("(?m)^shardwatch_event_time_timestamp_seconds\\{.*} (\\S+)");

  private Scraped() {}

  static long counted(Launched monitor) throws IOException, InterruptedException {
    return valueOf(COUNTED, monitor);
  }

  /** An epoch second; 0 before the first slice. */
  static long judgedUntil(Launched monitor) throws IOException, InterruptedException {
    String time = monitor.json("/health").path("judgedUntil").asText(Instant.EPOCH.toString());
    return Instant.parse(time).getEpochSecond();
  }

  /** The same from the metrics, which cost more, but which every release has. */
  static long eventTime(Launched monitor) throws IOException, InterruptedException {
    return valueOf(EVENT_TIME, monitor);
  }

  private static long valueOf(Pattern metric, Launched monitor)
      throws IOException, InterruptedException {
    Matcher series = metric.matcher(monitor.get("/metrics"));
    return series.find() ? (long) Double.parseDouble(series.group(1)) : 0;
  }
}
