package io.shardwatch.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/**
 * Writes the load that a check has measured into a document.
 *
 * @param checkup in its public JSON
 */
record LoadTables(JsonNode checkup, Document page) {
  private static final int MAX_LISTED = 10;
  private static final List<String> FIGURES =
      List.of("Writes/s", "Written/s", "Reads/s", "Write operations/s", "Busy time");

  private record Line(String name, JsonNode figures) {
    List<String> cells() {
      return List.of(
          name,
          cell("writesPerSecond", Figures::amount),
          cell("writeBytesPerSecond", Figures::bytes),
          cell("readsPerSecond", Figures::amount),
          cell("writeOperationsPerSecond", Figures::amount),
          cell("busyTime", Figures::busyTime));
    }

    double figure(String field) {
      return figures.path(field).asDouble();
    }

    private String cell(String field, DoubleFunction<String> text) {
      return figures.path(field).isNumber() ? text.apply(figure(field)) : "unknown";
    }
  }

  void write() {
    page.heading(2, "Load");
    table(
        "Shard",
        checkup
            .path("shards")
            .propertyStream()
            .sorted(Map.Entry.comparingByKey(Names.NATURAL))
            .map(shard -> new Line(shard.getKey(), shard.getValue()))
            .toList());
    List<Line> parts = new ArrayList<>();
    for (Map.Entry<String, JsonNode> collection : checkup.at("/load/collections").properties()) {
      collection
          .getValue()
          .properties()
          .forEach(
              shard ->
                  parts.add(
                      new Line(collection.getKey() + " on " + shard.getKey(), shard.getValue())));
    }
    parts.sort(
        Comparator.<Line>comparingDouble(line -> -line.figure("busyTime"))
            .thenComparingDouble(line -> -line.figure("writesPerSecond")));
    table("Busiest collections", parts.stream().limit(MAX_LISTED).toList());
    long unmeasured = checkup.at("/load/unmeasuredCollections").asLong();
    if (unmeasured > 0) {
      page.paragraph(
          "Reads and busy time leave out "
              + Figures.plural(unmeasured, "collection")
              + " that could not be read twice in this time.");
    }
  }

  private void table(String title, List<Line> lines) {
    if (!lines.isEmpty()) {
      page.table(
          Stream.concat(Stream.of(title), FIGURES.stream()).toList(),
          lines.stream().map(Line::cells));
    }
  }
}
