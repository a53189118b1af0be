package io.shardwatch.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.recurrence.Schedule;
import io.shardwatch.model.state.RecordFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The format of each kind of record that the topology stores or sends to itself. */
public final class StoredFormats {
  static final ObjectMapper MAPPER =
      mapper(Symptom.class, Cause.class, Step.class, Measure.class, Schedule.class);

  /** Of the stored records that have never changed. */
  static final RecordFormat FIRST = new RecordFormat(MAPPER, List.of());

  /** Of the summaries topic. */
  public static final RecordFormat SUMMARY =
      new RecordFormat(
          MAPPER,
          List.of(
              CountsUpgrade::withAllBytes, SketchUpgrade::packedWithin, CountsUpgrade::inColumns));

  private static final Map<String, RecordFormat> BY_SHELF =
      Map.ofEntries(
          shelf("alert", List.of(AlertUpgrade::toVersion2, StoredFormats::withSteadyWrites)),
          shelf("plan", List.of(held -> held, PlanUpgrade::ofTrackedPlan)),
          shelf("incident", List.of(PlanUpgrade::ofIncident)),
          shelf("past-incident", List.of(PlanUpgrade::ofIncident)),
          shelf("saved-review", List.of(ReviewUpgrade::toVersion2)),
          shelf(
              "step",
              List.of(
                  StoredFormats::withoutCandidates,
                  CountsUpgrade::withAllBytes,
                  CountsUpgrade::inColumns)),
          shelf("step-added", List.of(CountsUpgrade::inColumns)),
          shelf(
              "cell",
              List.of(
                  CellUpgrade::toVersion2,
                  CountsUpgrade::withAllBytes,
                  CellUpgrade::toVersion4,
                  CellUpgrade::toVersion5)),
          shelf("load", SUMMARY.upgraders()),
          shelf("pending", SUMMARY.upgraders()),
          shelf("pending-candidate", List.of(SketchUpgrade::packedWithin)),
          shelf("sketch", List.of(SketchUpgrade::packed)),
          shelf("era", List.of(StoredFormats::withoutLooseSketches)),
          shelf("era-sketch", List.of(SketchUpgrade::packed)),
          shelf("total", List.of(CountsUpgrade::withAllBytes, CountsUpgrade::inColumns)));

  /** Stores which of a sealed type's records a value is. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
  private interface Named {}

  /** Fields that earlier releases wrote, and that nothing reads any more. */
  @JsonIgnoreProperties("heartbeats")
  private interface Retired {}

  private StoredFormats() {}

  public static RecordFormat ofShelf(String name) {
    return BY_SHELF.getOrDefault(name, FIRST);
  }

  private static Map.Entry<String, RecordFormat> shelf(
      String name, List<UnaryOperator<ObjectNode>> upgraders) {
    return Map.entry(name, new RecordFormat(MAPPER, upgraders));
  }

  /** Version 2 knew only writes and straight trends. Version 3's other new parts read as null. */
  private static ObjectNode withSteadyWrites(ObjectNode entry) {
    entry
        .findValues("reading")
        .forEach(reading -> ((ObjectNode) reading).put("metric", Metric.WRITES.name()));
    entry
        .findParents("trendSeconds")
        .forEach(heating -> ((ObjectNode) heating).put("course", Forecast.Course.STEADY.name()));
    return entry;
  }

  /** Version 1 kept no sketches of candidate keys in the key window. */
  private static ObjectNode withoutCandidates(ObjectNode index) {
    index.path("steps").forEach(step -> ((ObjectNode) step).putArray("candidates"));
    return index;
  }

  /** Version 1 merged each sketch into its era at once. */
  private static ObjectNode withoutLooseSketches(ObjectNode index) {
    index.path("eras").forEach(era -> ((ObjectNode) era).put("loose", 0));
    return index;
  }

  private static ObjectMapper mapper(Class<?>... sealedTypes) {
    SmileMapper.Builder builder =
        RecordFormat.smile().addModule(PackedSketch.module()).addMixIn(Object.class, Retired.class);
    for (Class<?> type : sealedTypes) {
      builder
          .addMixIn(type, Named.class)
          .registerSubtypes(
              Stream.of(type.getDeclaredClasses())
                  .filter(Class::isRecord)
                  .filter(type::isAssignableFrom)
                  .toArray(Class<?>[]::new));
    }
    return builder.build();
  }
}
