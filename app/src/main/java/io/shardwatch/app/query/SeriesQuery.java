package io.shardwatch.app.query;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Durations;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.Metric;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of {@code /api/series}.
 *
 * @param parameter gives each by its name, or null
 */
public record SeriesQuery(Function<String, @Nullable String> parameter) {

  private static final long DEFAULT_SECONDS = 3600;

  /**
   * As seconds, a number this long would be thousands of years from now. Grafana gives
   * milliseconds.
   */
  private static final int DIGITS_OF_MILLIS = 12;

  public static Metric metricOf(@Nullable String name) {
    return Optional.ofNullable(name)
        .flatMap(Metric::named)
        .orElseThrow(
            () -> new BadInputException("metric is writes, write_bytes, reads or busy_time"));
  }

  public @Nullable String namespace() {
    return parameter.apply("ns");
  }

  public LoadSeries answer(View view) {
    var lookup = new Lookup(view);
    String id = parameter.apply("incident");
    if (id != null) {
      if (Stream.of("metric", "ns", "from", "to").anyMatch(name -> parameter.apply(name) != null)) {
        throw new BadInputException("an incident has its own metric and times, so give it alone");
      }
      Incident incident = lookup.incident(id);
      return view.ask(judge -> judge.charts().around(incident));
    }
    Metric metric = metricOf(parameter.apply("metric"));
    long now = lookup.status().time();
    long to = time("to", now, now);
    long from = time("from", now, to - DEFAULT_SECONDS);
    if (from >= to) {
      throw new BadInputException("from must be before to");
    }
    String named = namespace();
    if (named == null) {
      return view.ask(judge -> judge.charts().ofShards(metric, from, to));
    }
    String namespace = lookup.collection(named);
    return view.ask(judge -> judge.charts().ofCollection(namespace, metric, from, to));
  }

  /** Since its start, for a history that goes on to the present. */
  public long secondsUntil(long now) {
    return now - time("from", now, now - DEFAULT_SECONDS);
  }

  private long time(String name, long now, long otherwise) {
    String text = parameter.apply(name);
    if (text == null) {
      return otherwise;
    }
    try {
      if (text.matches("\\d+")) {
        return Long.parseLong(text) / (text.length() >= DIGITS_OF_MILLIS ? 1000 : 1);
      }
      // A plus that was typed into an address arrives as a space.
      return text.contains("T")
          ? OffsetDateTime.parse(text.replace(' ', '+')).toEpochSecond()
          : now - Durations.parse(text).toSeconds();
    } catch (DateTimeParseException | NumberFormatException | BadInputException e) {
      throw new BadInputException(
          name
              + " is a time like 2027-01-15T08:00:00Z, an epoch time, or how long ago, like 6h; '"
              + text
              + "' is none of these",
          e);
    }
  }
}
