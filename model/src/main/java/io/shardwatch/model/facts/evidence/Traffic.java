package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.summary.sketch.FieldSampler;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
   * Where documents come from, and whether a field or their ObjectIds gave them their order.
   *
   * @param bytes of all the documents that they stand for
   */
  public record Export(@Nullable String orderField, boolean byObjectId, Source source, long bytes) {
    public boolean isUnordered() {
      return orderField == null && !byObjectId;
    }
  }

  /** What documents are a sample of. */
  public enum Source {
    FILE,
    STORED,
    SCENARIO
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

  /** From the first era that shows a key; all, if none does. */
  public Traffic sinceFirst(KeyPattern key) {
    List<Era> later =
        eras.stream()
            .dropWhile(
                era -> era.sketches.stream().noneMatch(sketch -> sketch.pattern().equals(key)))
            .toList();
    return later.isEmpty() ? this : new Traffic(later, export);
  }

  /** With the fields of its whole documents that no key has tracked. */
  public Traffic with(FieldSampler fields) {
    List<Era> all = new ArrayList<>(eras);
    fields
        .build(eras.stream().flatMap(era -> era.sketches.stream()).toList())
        .filter(sketch -> !eras.isEmpty())
        .ifPresent(
            sketch -> {
              Era last = all.remove(all.size() - 1);
              all.add(
                  new Era(
                      last.from,
                      last.until,
                      last.writes,
                      Stream.concat(last.sketches.stream(), Stream.of(sketch)).toList()));
            });
    return new Traffic(all, export);
  }
}
