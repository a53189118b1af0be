package io.shardwatch.model.review;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.sketch.KeySketch;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A collection's writes, oldest first.
 *
 * @param basis where they come from, as a phrase that follows "rests on"
 */
public record Traffic(List<Era> eras, String basis) {

  /**
   * @param writes exactly
   * @param sketches one for each key that was tracked
   */
  public record Era(long from, long until, long writes, List<KeySketch> sketches) {}

  public static Traffic of(List<Era> eras) {
    if (eras.isEmpty()) {
      return new Traffic(eras, "no writes");
    }
    long from = eras.get(0).from;
    long until = eras.get(eras.size() - 1).until;
    return new Traffic(
        eras,
        "%s in the %s from %s to %s"
            .formatted(
                Figures.plural(eras.stream().mapToLong(Era::writes).sum(), "write"),
                Durations.describe(until - from),
                Instant.ofEpochSecond(from),
                Instant.ofEpochSecond(until)));
  }

  long writes() {
    return eras.stream().mapToLong(Era::writes).sum();
  }

  /** Each tracked key's sketch of the whole time. */
  List<KeySketch> merged() {
    return eras.stream()
        .flatMap(era -> era.sketches.stream())
        .collect(Collectors.groupingBy(KeySketch::pattern, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(KeySketch::merge)
        .filter(sketch -> sketch.writes() > 0)
        .toList();
  }
}
