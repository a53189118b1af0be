package io.shardwatch.model.engine.review;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.evidence.StoredEvidence;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes by key range and time, beside what each range stores. The ranges divide the values seen on
 * a shard evenly, and a heavy value or tenant has a band to itself.
 *
 * @param key the shard key; for an unsharded collection, {@code _id}
 * @param columns oldest first. No write was seen between one and the next
 * @param bands by shard as the ranges are placed now, then in key order
 */
public record Heatmap(KeyPattern key, List<Column> columns, List<Band> bands) {

  private static final int RANGES = 20;
  private static final int MAX_HEAVY_VALUES = 5;
  private static final double HEAVY_SHARE = 0.05;

  /** A value that was sampled less often may look heavy by chance. */
  private static final int HEAVY_FROM_SAMPLES = 10;

  /** The middle one of this many is on the edge, even among other inserts. */
  private static final int INSERTS_AT_THE_FRONT = 9;

  /** In epoch seconds. */
  public record Column(long from, long until) {}

  /** Why a band stands out. */
  public enum Mark {
    NONE,
    HEAVY,
    /** An alert names this value. */
    BLAMED,
    /** An alert is about a moving edge, which is here now. */
    EDGE,

    /** An alert is about busy ranges on its shard, and this is among the busiest there now. */
    BUSY
  }

  /**
   * @param from the position of the lowest value seen in it
   * @param value before hashing, where it is the only one seen, or the first field of all;
   *     otherwise null
   * @param rates writes per second in each column
   * @param share of all writes
   * @param storedBytes null where sizes are not known
   */
  public record Band(
      String shard,
      KeyValue from,
      @Nullable KeyValue value,
      Mark mark,
      List<Double> rates,
      double share,
      @Nullable Double storedBytes) {}

  /** What is known of one key value. */
  private static final class Tally {
    private final KeyValue position;
    private final double[] writes;
    private @Nullable KeyValue value;
    private int samples;
    private double storedBytes;
    private Mark mark = Mark.NONE;
    private boolean ofATenant;

    Tally(KeyValue position, int columns) {
      this.position = position;
      writes = new double[columns];
    }

    void absorb(Tally other) {
      Arrays.setAll(writes, column -> writes[column] + other.writes[column]);
      storedBytes += other.storedBytes;
      value = other.value == null ? value : other.value.prefix(1);
    }

    double total() {
      return Arrays.stream(writes).sum();
    }
  }

  /**
   * @param findings of the collection's firing alerts
   */
  public static Heatmap of(CollectionEvidence collection, List<Finding> findings) {
    KeyPattern key = requireNonNullElse(collection.currentKey(), KeyPattern.ID);
    // Writes from before the collection had this key cannot be placed under it.
    List<Traffic.Era> eras =
        collection.traffic().eras().stream()
            .filter(era -> era.sketches().stream().anyMatch(sketch -> sketch.pattern().equals(key)))
            .toList();
    Map<KeyValue, Tally> tallies = new TreeMap<>();
    Function<KeyValue, Tally> at =
        position -> tallies.computeIfAbsent(position, any -> new Tally(position, eras.size()));
    for (int column = 0; column < eras.size(); column++) {
      addWrites(eras.get(column), column, key, at);
    }
    Optional<StoredEvidence> stored = collection.storedUnder(key);
    stored.stream()
        .flatMap(evidence -> evidence.documents().stream())
        .forEach(document -> at.apply(document.position()).storedBytes += document.weight());
    double total = tallies.values().stream().mapToDouble(Tally::total).sum();
    tallies.values().stream()
        .filter(
            tally -> tally.samples >= HEAVY_FROM_SAMPLES && tally.total() >= HEAVY_SHARE * total)
        .sorted(Comparator.comparingDouble(Tally::total).reversed())
        .limit(MAX_HEAVY_VALUES)
        .forEach(tally -> tally.mark = Mark.HEAVY);
    for (KeyValue value : BlamedKeys.valuesIn(findings, key)) {
      Tally tally = at.apply(key.positionOfKept(value));
      tally.value = value;
      tally.mark = Mark.BLAMED;
    }
    // A size that was measured is better than the sample's.
    BlamedKeys.sizesIn(findings, key)
        .forEach((value, bytes) -> at.apply(key.positionOfKept(value)).storedBytes = bytes);

    List<Column> columns = eras.stream().map(era -> new Column(era.from(), era.until())).toList();
    Map<String, List<Tally>> byShard = new TreeMap<>();
    Map<KeyValue, Mark> tenants = tenantsAmong(tallies.values(), total, key, findings);
    for (Tally tally : tallies.values()) {
      addTo(
          byShard.computeIfAbsent(
              collection.placement().shardAt(tally.position), shard -> new ArrayList<>()),
          tally,
          tenants);
    }
    List<Band> bands = new ArrayList<>();
    byShard.forEach(
        (shard, values) ->
            divide(values, Math.max(1, RANGES / byShard.size()))
                .forEach(
                    inside ->
                        bands.add(bandOf(shard, inside, columns, total, stored.isPresent()))));
    BlamedKeys.edgeIn(findings, key)
        .flatMap(edge -> frontOf(edge, key, eras))
        .ifPresent(front -> markTheEdge(bands, front, collection.placement().shardAt(front)));
    findings.stream()
        .filter(
            finding ->
                finding.cause() instanceof Cause.HotRange
                    && finding.metric() == Metric.WRITES
                    && !columns.isEmpty())
        .forEach(finding -> markTheBusiest(bands, finding.subject()));
    return new Heatmap(key, columns, List.copyOf(bands));
  }

  /** Those that took half of the shard's latest writes. */
  private static void markTheBusiest(List<Band> bands, String shard) {
    ToDoubleFunction<Band> latest = band -> band.rates.get(band.rates.size() - 1);
    List<Band> own =
        bands.stream()
            .filter(band -> band.shard.equals(shard))
            .sorted(Comparator.comparingDouble(latest).reversed())
            .toList();
    double left = own.stream().mapToDouble(latest).sum() / 2;
    for (Band band : own) {
      if (left > 0 && band.mark == Mark.NONE) {
        bands.set(
            bands.indexOf(band),
            new Band(
                shard, band.from, band.value, Mark.BUSY, band.rates, band.share, band.storedBytes));
      }
      left -= latest.applyAsDouble(band);
    }
  }

  /** The heavy values of a compound key's first field, by their positions. */
  private static Map<KeyValue, Mark> tenantsAmong(
      Collection<Tally> tallies, double total, KeyPattern key, List<Finding> findings) {
    Map<KeyValue, Mark> tenants = new HashMap<>();
    Map<KeyValue, List<Tally>> byTenant =
        tallies.stream()
            .filter(any -> key.size() > 1)
            .collect(
                Collectors.groupingBy(
                    tally -> tally.position.prefix(1), TreeMap::new, Collectors.toList()));
    ToDoubleFunction<List<Tally>> writes = own -> own.stream().mapToDouble(Tally::total).sum();
    byTenant.values().stream()
        .filter(own -> own.stream().mapToInt(tally -> tally.samples).sum() >= HEAVY_FROM_SAMPLES)
        .filter(own -> writes.applyAsDouble(own) >= HEAVY_SHARE * total)
        .sorted(Comparator.comparingDouble(writes).reversed())
        .limit(MAX_HEAVY_VALUES)
        .forEach(own -> tenants.put(own.get(0).position.prefix(1), Mark.HEAVY));
    BlamedKeys.tenantsIn(findings, key)
        .forEach(value -> tenants.put(key.positionOfKept(value).prefix(1), Mark.BLAMED));
    return tenants;
  }

  /** Adds a value to a shard's. Those of one heavy tenant that follow each other become one. */
  private static void addTo(List<Tally> values, Tally tally, Map<KeyValue, Mark> tenants) {
    KeyValue tenant = tally.position.prefix(1);
    if (tally.mark != Mark.NONE || !tenants.containsKey(tenant)) {
      values.add(tally);
      return;
    }
    Tally whole = values.isEmpty() ? null : values.get(values.size() - 1);
    if (whole == null || !whole.ofATenant || !whole.position.prefix(1).equals(tenant)) {
      whole = new Tally(tally.position, tally.writes.length);
      whole.ofATenant = true;
      whole.mark = tenants.get(tenant);
      values.add(whole);
    }
    whole.absorb(tally);
  }

  private static void addWrites(
      Traffic.Era era, int column, KeyPattern key, Function<KeyValue, Tally> at) {
    for (KeySketch sketch : era.sketches()) {
      if (sketch.pattern().equals(key)) {
        for (Point point : Point.in(sketch)) {
          Tally tally = at.apply(point.position());
          tally.value = point.row().key();
          tally.samples++;
          tally.writes[column] += point.writes() * (double) era.writes() / (double) sketch.writes();
        }
      }
    }
  }

  /** Into that many even runs, which are cut again on both sides of each marked value. */
  private static List<List<Tally>> divide(List<Tally> values, int count) {
    List<List<Tally>> runs = new ArrayList<>();
    int start = 0;
    for (int i = 1; i <= values.size(); i++) {
      if (i == values.size()
          || i * count / values.size() > (i - 1) * count / values.size()
          || values.get(i).mark != Mark.NONE
          || values.get(i - 1).mark != Mark.NONE) {
        runs.add(values.subList(start, i));
        start = i;
      }
    }
    return runs;
  }

  private static Band bandOf(
      String shard, List<Tally> inside, List<Column> columns, double total, boolean sized) {
    List<Double> rates = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      double seconds = (double) (columns.get(i).until - columns.get(i).from);
      rates.add(inside.stream().mapToDouble(tally -> tally.writes[column]).sum() / seconds);
    }
    Tally first = inside.get(0);
    double bytes = inside.stream().mapToDouble(tally -> tally.storedBytes).sum();
    return new Band(
        shard,
        first.position,
        inside.size() == 1 ? first.value : null,
        first.mark,
        rates,
        inside.stream().mapToDouble(Tally::total).sum() / Math.max(1, total),
        sized || bytes > 0 ? Double.valueOf(bytes) : null);
  }

  private static Optional<KeyValue> frontOf(Edge edge, KeyPattern key, List<Traffic.Era> eras) {
    List<KeyValue> latest =
        eras.stream()
            .skip(Math.max(0, eras.size() - 1))
            .flatMap(era -> era.sketches().stream())
            .filter(sketch -> sketch.pattern().equals(key))
            .flatMap(sketch -> sketch.insertSample().rows().stream())
            .filter(edge::couldHold)
            .sorted(Comparator.comparing(Row::time).reversed())
            .limit(INSERTS_AT_THE_FRONT)
            .map(row -> key.positionOfKept(row.key()))
            .sorted()
            .toList();
    return latest.stream().skip(latest.size() / 2).findFirst();
  }

  private static void markTheEdge(List<Band> bands, KeyValue front, String shard) {
    bands.stream()
        .filter(band -> band.shard.equals(shard) && band.from.compareTo(front) <= 0)
        .max(Comparator.comparing(Band::from))
        .filter(band -> band.mark != Mark.BLAMED)
        .ifPresent(
            band ->
                bands.set(
                    bands.indexOf(band),
                    new Band(
                        shard,
                        band.from,
                        band.value,
                        Mark.EDGE,
                        band.rates,
                        band.share,
                        band.storedBytes)));
  }
}
