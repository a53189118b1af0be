package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A collection's writes, oldest first.
 *
 * @param export null unless they are really documents
 */
public record Traffic(List<Era> eras, @Nullable Export export) {
  /**
   * @param writes exactly
   * @param sketches one for each key that was tracked
   */
  public record Era(long from, long until, long writes, List<KeySketch> sketches) {}

  /**
   * What gave the documents their order: a field, their ObjectIds, or else the file.
   *
   * @param stored whether they are a random sample of a collection, and not a file
   */
  public record Export(@Nullable String orderField, boolean byObjectId, boolean stored) {
    public boolean isUnordered() {
      return stored && orderField == null && !byObjectId;
    }
  }

  public Traffic(List<Era> eras) {
    this(eras, null);
  }

  public long writes() {
    return eras.stream().mapToLong(Era::writes).sum();
  }

  public long from() {
    return eras.isEmpty() ? 0 : eras.get(0).from;
  }

  public long until() {
    return eras.isEmpty() ? 0 : eras.get(eras.size() - 1).until;
  }

  public double rate() {
    return (double) writes() / Math.max(1, until() - from());
  }

  /** How many updates changed each tracked field. Fields that none changed are left out. */
  public Map<String, Long> updates() {
    Map<String, Long> updates = new HashMap<>();
    for (Era era : eras) {
      // Several keys can share a field, and each counts the same updates.
      Map<String, Long> inEra = new HashMap<>();
      for (KeySketch sketch : era.sketches) {
        for (int i = 0; i < sketch.pattern().size(); i++) {
          inEra.merge(
              sketch.pattern().fields().get(i), sketch.fields().get(i).updates(), Math::max);
        }
      }
      inEra.forEach((field, count) -> updates.merge(field, count, Long::sum));
    }
    updates.values().removeIf(count -> count == 0);
    return updates;
  }

  /** The evidence of each key that was tracked, over the whole time. */
  public List<KeyEvidence> tracked() {
    return eras.stream()
        .flatMap(era -> era.sketches.stream())
        .collect(Collectors.groupingBy(KeySketch::pattern, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(KeyEvidence::tracked)
        .filter(evidence -> evidence.writes() > 0)
        .toList();
  }
}
