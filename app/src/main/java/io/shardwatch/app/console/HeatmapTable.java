package io.shardwatch.app.console;

import io.shardwatch.app.query.CollectionReport;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Names;
import io.shardwatch.model.engine.review.Heatmap;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.time.Instant;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A heatmap as rows of a table, so that its labels are text at any width.
 *
 * @param times the start, the middle and the end of its time axis
 * @param scale the highest rate of each level, from the first
 */
public record HeatmapTable(
    String key, boolean hashed, List<Group> shards, List<String> times, List<String> scale) {

  private static final int LEVELS = 7;

  /** So that a short burst can be seen in a week. */
  private static final double MIN_WIDTH = 0.004;

  /** Its shard's row says that it is not known. */
  private static final Bar BLANK = new Bar("", 0);

  /** One shard, with its totals. */
  public record Group(String shard, Bar writes, Bar stored, List<Row> rows) {}

  /**
   * @param mark why it stands out; null where it does not
   */
  public record Row(String label, @Nullable Badge mark, List<Cell> cells, Bar writes, Bar stored) {}

  /** Its place and its width are shares of the time axis. */
  public record Cell(double from, double width, int level, String text) {}

  /** What all cells are measured against. */
  private record Canvas(Heatmap map, long start, long end, double peak, Times times) {
    List<Cell> cellsOf(Heatmap.Band band) {
      List<Cell> cells = new ArrayList<>();
      double seconds = (double) (end - start);
      for (int i = 0; i < band.rates().size(); i++) {
        double rate = band.rates().get(i);
        Heatmap.Column column = map.columns().get(i);
        double width = Math.max(MIN_WIDTH, (double) (column.until() - column.from()) / seconds);
        if (rate > 0) {
          cells.add(
              new Cell(
                  Math.min(1 - width, (double) (column.from() - start) / seconds),
                  width,
                  (int) Math.ceil(LEVELS * Math.sqrt(rate / peak)),
                  "%s from %s, for %s"
                      .formatted(
                          Figures.rate(rate),
                          times.second(column.from()),
                          Durations.describe(column.until() - column.from()))));
        }
      }
      return cells;
    }
  }

  /** Null where neither writes nor sizes are known. */
  static @Nullable HeatmapTable of(CollectionReport study, Times times) {
    Heatmap map = study.heatmap();
    Map<String, List<Heatmap.Band>> byShard = new TreeMap<>(Names.NATURAL);
    study.storedBytes().keySet().forEach(shard -> byShard.put(shard, new ArrayList<>()));
    map.bands()
        .forEach(band -> byShard.computeIfAbsent(band.shard(), any -> new ArrayList<>()).add(band));
    if (byShard.isEmpty()) {
      return null;
    }
    study.shards().forEach(shard -> byShard.putIfAbsent(shard, List.of()));
    long start = map.columns().stream().mapToLong(Heatmap.Column::from).min().orElse(study.at());
    long end =
        Math.max(
            study.at(), map.columns().stream().mapToLong(Heatmap.Column::until).max().orElse(0));
    double peak = topOfTheScale(map);
    var canvas = new Canvas(map, start, end, peak, times);
    double mostWrites = highest(map.bands().stream().map(Heatmap.Band::share));
    double mostBytes =
        highest(map.bands().stream().flatMap(band -> Stream.ofNullable(band.storedBytes())));
    double allBytes = study.storedBytes().values().stream().mapToDouble(Long::doubleValue).sum();
    List<Group> groups = new ArrayList<>();
    byShard.forEach(
        (shard, bands) -> {
          Long bytes = study.storedBytes().get(shard);
          groups.add(
              new Group(
                  shard,
                  peak == 0
                      ? Bar.UNKNOWN
                      : Bar.of(
                          bands.stream().mapToDouble(Heatmap.Band::share).sum(),
                          1,
                          Figures::percent),
                  Bar.of(bytes == null ? null : bytes.doubleValue(), allBytes, Figures::bytes),
                  bands.stream()
                      .map(
                          band ->
                              new Row(
                                  labelOf(band, map.key()),
                                  markOf(band),
                                  canvas.cellsOf(band),
                                  peak == 0
                                      ? BLANK
                                      : Bar.of(band.share(), mostWrites, Figures::percent),
                                  band.storedBytes() == null
                                      ? BLANK
                                      : Bar.of(band.storedBytes(), mostBytes, Figures::bytes)))
                      .toList()));
        });
    return new HeatmapTable(
        map.key().toString(),
        map.key().hashedField() >= 0,
        groups,
        peak == 0
            ? List.of()
            : Stream.of(start, (start + end) / 2, end).map(times::minute).toList(),
        IntStream.rangeClosed(1, peak == 0 ? 0 : LEVELS)
            .mapToObj(level -> Figures.amount(peak * Math.pow((double) level / LEVELS, 2)))
            .toList());
  }

  /** At least half of all writes at their busiest, so that an even load does not look hot. */
  private static double topOfTheScale(Heatmap map) {
    double top = 0;
    for (int i = 0; i < map.columns().size(); i++) {
      int column = i;
      DoubleSummaryStatistics rates =
          map.bands().stream().mapToDouble(band -> band.rates().get(column)).summaryStatistics();
      top = Math.max(top, Math.max(rates.getMax(), rates.getSum() / 2));
    }
    return top;
  }

  private static double highest(Stream<Double> values) {
    return values.max(Double::compare).orElse(0.0);
  }

  private static @Nullable Badge markOf(Heatmap.Band band) {
    return switch (band.mark()) {
      case NONE -> null;
      case HEAVY -> new Badge(Badge.Tone.INFO, "Heavy value");
      case BLAMED -> new Badge(Badge.Tone.WARNING, "Named by an alert");
      case BUSY -> new Badge(Badge.Tone.WARNING, "Busy range");
      case EDGE -> new Badge(Badge.Tone.WARNING, "Moving edge");
    };
  }

  private static String labelOf(Heatmap.Band band, KeyPattern key) {
    KeyValue value = band.value();
    if (value != null) {
      return key.describe(value);
    }
    return IntStream.range(0, key.size())
        .mapToObj(i -> brief(band.from().field(i), i == key.hashedField()))
        .collect(Collectors.joining(", ", "from ", ""));
  }

  /** Without what mongosh needs around it, since a label has little room. */
  private static String brief(BsonValue field, boolean hashed) {
    if (hashed && field.isInt64()) {
      return "hash " + Figures.percent(0.5 + (double) field.asInt64().getValue() / 0x1p64);
    }
    return switch (field.getBsonType()) {
      case INT64 -> Long.toString(field.asInt64().getValue());
      case OBJECT_ID -> field.asObjectId().getValue().toHexString();
      case DATE_TIME -> Instant.ofEpochMilli(field.asDateTime().getValue()).toString();
      default -> ShellSyntax.of(field);
    };
  }
}
