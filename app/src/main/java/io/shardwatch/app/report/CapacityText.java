package io.shardwatch.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.MetricText;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Names;
import io.shardwatch.model.facts.load.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/**
 * Writes the outlook and a what-if as documents.
 *
 * @param outlook in its public JSON
 */
public record CapacityText(JsonNode outlook) {
  private static final String UNKNOWN = "–";

  private static final Map<String, String> FLAGS =
      Map.of(
          "writes",
          "--capacity",
          "write_bytes",
          "--write-bytes-capacity",
          "reads",
          "--read-capacity",
          "busy_time",
          "--busy-time-capacity");

  public Document verdict() {
    var page = new Document().callout(outlook.path("summary").asText());
    page.list(
        outlook
            .path("limits")
            .valueStream()
            .skip(1)
            .map(limit -> limit.path("summary").asText())
            .toList());
    List<String> flags =
        outlook
            .path("withoutCapacity")
            .valueStream()
            .map(metric -> FLAGS.getOrDefault(metric.asText(), ""))
            .toList();
    page.paragraph(
        flags.isEmpty()
            ? ""
            : "Only a limit that is set for every shard can be foreseen. These are not: "
                + String.join(", ", flags)
                + ". The shards' peaks below are a guide.");
    page.paragraph(outlook.at("/reshard/summary").asText());
    List<String> obstacles = outlook.path("notHelpedByShards").findValuesAsText("summary");
    return obstacles.isEmpty()
        ? page
        : page.heading(2, "What more shards would not help").list(obstacles);
  }

  /** Empty if none was asked. */
  public Document whatIf() {
    JsonNode answer = outlook.path("whatIf");
    var page = new Document();
    if (answer.isMissingNode()) {
      return page;
    }
    Map<String, String> stages = new LinkedHashMap<>();
    stages.put("now", "now");
    stages.put("then", "then");
    if (answer.has("planned")) {
      stages.put("planned", "with the plan");
    }
    List<String> header = new ArrayList<>(List.of("Shard"));
    List.of("Writes/s ", "Data ")
        .forEach(figure -> stages.values().forEach(stage -> header.add(figure + stage)));
    page.callout(answer.path("summary").asText())
        .table(
            header,
            namesIn(answer.at("/then/bytes"))
                .map(
                    shard ->
                        Stream.of(
                                Stream.of(shard),
                                stages.keySet().stream()
                                    .map(
                                        stage ->
                                            withShare(
                                                answer.path(stage).path("writesPerSecond"),
                                                shard,
                                                Figures::amount)),
                                stages.keySet().stream()
                                    .map(
                                        stage ->
                                            withShare(
                                                answer.path(stage).path("bytes"),
                                                shard,
                                                Figures::bytes)))
                            .flatMap(cells -> cells)
                            .toList()))
        .paragraph(
            "The writes are those of "
                + answer.path("asOf").asText()
                + ". The data is that of the sharded collections and of the others in use, without"
                + " indexes.")
        .list(answer.path("caveats").valueStream().map(JsonNode::asText).toList());
    for (JsonNode plan : answer.path("plans")) {
      page.heading(3, "The plan for " + plan.path("namespace").asText())
          .paragraph(plan.path("remedy").asText());
      if (!plan.path("commands").asText().isEmpty()) {
        page.paragraph("To undo it: " + plan.at("/plan/undo").asText())
            .code(plan.path("commands").asText().lines().toList());
      }
    }
    return page;
  }

  public Document shards() {
    return new Document()
        .heading(2, "Shards")
        .paragraph(
            "Each figure is of the shard's busiest ten minutes in the last week, with its share of"
                + " the capacity. A dash is not known.")
        .table(
            List.of(
                "Shard",
                "Writes/s",
                "Written bytes",
                "Reads/s",
                "Busy time",
                "Disk in use",
                "Twice as slow from"),
            namesIn(outlook.path("shards")).map(this::rowOf));
  }

  public Document routers() {
    JsonNode routers = outlook.path("routers");
    var page = new Document().heading(2, "Routers");
    if (routers.path("watched").isEmpty()) {
      return page.paragraph(
          "No router is being polled. That needs a sharded cluster, and the role clusterMonitor.");
    }
    page.table(
        List.of("Router", "Connections", "Of its limit", "Operations/s", "To all shards"),
        namesIn(routers.path("watched"))
            .map(
                host -> {
                  JsonNode router = routers.path("watched").path(host);
                  return List.of(
                      host,
                      cell(router.path("connections"), Figures::count),
                      Figures.percent(
                          router.path("connections").asDouble()
                              / router.path("connectionLimit").asDouble()),
                      cell(router.path("operationsPerSecond"), Figures::amount),
                      cell(router.path("scatterShare"), Figures::percent));
                }));
    List<String> unwatched = routers.path("unwatched").valueStream().map(JsonNode::asText).toList();
    page.paragraph(
        unwatched.isEmpty()
            ? ""
            : "These are running, and are not watched, since the URI does not name them or they do"
                + " not answer: "
                + String.join(", ", unwatched)
                + '.');
    return routers.path("scatterShares").isEmpty()
        ? page
        : page.heading(3, "Operations that go to all shards, over time")
            .table(
                List.of("From", "Until", "Share"),
                routers
                    .path("scatterShares")
                    .valueStream()
                    .map(
                        period ->
                            List.of(
                                period.path("from").asText(),
                                period.path("until").asText(),
                                cell(period.path("share"), Figures::percent))));
  }

  private List<String> rowOf(String name) {
    JsonNode shard = outlook.path("shards").path(name);
    List<String> cells = new ArrayList<>(List.of(name));
    for (Metric metric : Metric.values()) {
      cells.add(
          ofALimit(
              shard.path("peaks").path(Labels.of(metric)),
              shard.path("capacities").path(Labels.of(metric)).asDouble(),
              new MetricText(metric)::amount));
    }
    cells.add(
        ofALimit(
            shard.at("/disk/usedBytes"), shard.at("/disk/totalBytes").asDouble(), Figures::bytes));
    cells.add(
        cell(
            shard.at("/slowsFrom/writesPerSecond"),
            writes ->
                Figures.rate(writes)
                    + " and "
                    + new MetricText(Metric.READS)
                        .rate(shard.at("/slowsFrom/readsPerSecond").asDouble())));
    return cells;
  }

  private static Stream<String> namesIn(JsonNode byName) {
    return byName.propertyStream().map(Map.Entry::getKey).sorted(Names.NATURAL);
  }

  private static String withShare(JsonNode byShard, String shard, DoubleFunction<String> text) {
    return ofALimit(
        byShard.path(shard), byShard.valueStream().mapToDouble(JsonNode::asDouble).sum(), text);
  }

  private static String ofALimit(JsonNode figure, double whole, DoubleFunction<String> text) {
    return cell(
        figure,
        value ->
            text.apply(value) + (whole > 0 ? " (" + Figures.percent(value / whole) + ')' : ""));
  }

  private static String cell(JsonNode figure, DoubleFunction<String> text) {
    return figure.isNumber() ? text.apply(figure.asDouble()) : UNKNOWN;
  }
}
