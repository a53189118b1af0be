package io.shardwatch.app.pages;

import io.shardwatch.model.Figures;
import io.shardwatch.model.review.Heatmap;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws a heatmap. Hovering over a cell shows its first key and its rate. */
final class HeatmapSvg {
  private static final int LEFT = 90;
  private static final int WIDTH = 900;
  private static final int HEIGHT = 260;
  private static final int MIN_HEIGHT_FOR_A_LABEL = 11;

  private HeatmapSvg() {}

  static String of(Heatmap map) {
    if (map.bands().isEmpty()) {
      return "<p>No writes yet.</p>";
    }
    List<Long> times = map.times();
    long start = times.get(0);
    double perSecond = (double) WIDTH / (times.get(times.size() - 1) - start);
    double peak =
        map.bands().stream()
            .flatMap(band -> band.rates().stream())
            .max(Double::compare)
            .orElseThrow();
    Map<String, List<Heatmap.Band>> byShard =
        map.bands().stream()
            .collect(
                Collectors.groupingBy(
                    Heatmap.Band::shard, LinkedHashMap::new, Collectors.toList()));
    double shardHeight = Math.max(MIN_HEIGHT_FOR_A_LABEL, (double) HEIGHT / byShard.size());
    double height = shardHeight * byShard.size();
    var svg =
        new StringBuilder(
            element(
                "<svg role=\"img\" aria-label=\"Writes by key range and time\" viewBox=\"0 0 %d"
                    + " %.0f\"><rect class=\"frame\" x=\"%d\" width=\"%d\" height=\"%.1f\"/>",
                LEFT + WIDTH, height + 18, LEFT, WIDTH, height));
    double top = 0;
    for (var shard : byShard.entrySet()) {
      double bandHeight = shardHeight / shard.getValue().size();
      for (int row = 0; row < shard.getValue().size(); row++) {
        Heatmap.Band band = shard.getValue().get(row);
        for (int column = 0; column < band.rates().size(); column++) {
          double rate = band.rates().get(column);
          if (rate > 0) {
            svg.append(
                element(
                    "<rect class=\"cell\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\""
                        + " opacity=\"%.2f\"><title>from %s: %s</title></rect>",
                    LEFT + perSecond * (times.get(column) - start),
                    top + row * bandHeight,
                    perSecond * (times.get(column + 1) - times.get(column)),
                    bandHeight,
                    Math.sqrt(rate / peak),
                    Page.escape(band.from()),
                    Figures.rate(rate)));
          }
        }
      }
      svg.append(
          element(
              "<line class=\"bound\" x2=\"%d\" y1=\"%.1f\" y2=\"%<.1f\"/><text"
                  + " y=\"%.1f\">%s</text>",
              LEFT + WIDTH,
              top + shardHeight,
              top + shardHeight / 2 + 4,
              Page.escape(shard.getKey())));
      top += shardHeight;
    }
    return svg.append(
            element(
                "<text x=\"%d\" y=\"%.0f\">%s</text><text x=\"%d\" y=\"%2$.0f\""
                    + " text-anchor=\"end\">%s</text></svg>",
                LEFT,
                height + 14,
                Instant.ofEpochSecond(start),
                LEFT + WIDTH,
                Instant.ofEpochSecond(times.get(times.size() - 1))))
        + "<p>Keys ascend downward within each shard, and dashed lines are today's shard"
        + " boundaries. The darkest cell is "
        + Figures.rate(peak)
        + ".</p>";
  }

  @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
  private static String element(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
