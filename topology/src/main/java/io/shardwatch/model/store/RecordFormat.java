package io.shardwatch.model.store;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import io.shardwatch.model.diagnosis.Cause;
import io.shardwatch.model.diagnosis.Schedule;
import io.shardwatch.model.forecast.Forecast;
import io.shardwatch.model.load.Metric;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Symptom;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The bytes of one kind of internal record: one byte of version, then the value as Smile (binary
 * JSON). The names of its components are part of the format, so a change to them needs a new
 * version and an upgrader.
 *
 * @param upgraders the first turns version 1 into version 2, and so on
 */
public record RecordFormat(List<UnaryOperator<ObjectNode>> upgraders) {
  /** Of the records that have never changed, which include all that connectors send. */
  public static final RecordFormat FIRST = new RecordFormat(List.of());

  /** Of the summaries topic. */
  public static final RecordFormat SUMMARY =
      new RecordFormat(List.of(CountsUpgrade::withAllBytes, SketchUpgrade::packedWithin));

  static final ObjectMapper MAPPER =
      mapper(Symptom.class, Cause.class, Step.class, Measure.class, Schedule.class);

  private static final Map<String, RecordFormat> BY_SHELF =
      Map.ofEntries(
          shelf("alert", List.of(AlertUpgrade::toVersion2, RecordFormat::withSteadyWrites)),
          shelf("plan", List.of(RecordFormat::withoutRelief)),
          shelf("saved-review", List.of(ReviewUpgrade::toVersion2)),
          shelf("step", List.of(RecordFormat::withoutCandidates, CountsUpgrade::withAllBytes)),
          shelf(
              "cell",
              List.of(
                  CellUpgrade::toVersion2, CountsUpgrade::withAllBytes, CellUpgrade::toVersion4)),
          shelf("load", SUMMARY.upgraders),
          shelf("pending", SUMMARY.upgraders),
          shelf("pending-candidate", List.of(SketchUpgrade::packedWithin)),
          shelf("sketch", List.of(SketchUpgrade::packed)),
          shelf("era", List.of(RecordFormat::withoutLooseSketches)),
          shelf("era-sketch", List.of(SketchUpgrade::packed)),
          shelf("total", List.of(CountsUpgrade::withAllBytes)));

  /** Stores which of a sealed type's records a value is. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
  private interface Named {}

  public static RecordFormat ofShelf(String name) {
    return BY_SHELF.getOrDefault(name, FIRST);
  }

  /** Each fits a record. */
  public static List<byte[]> inPieces(byte[] bytes) {
    return IntStream.iterate(0, from -> from < bytes.length, from -> from + Limits.RECORD_BYTES)
        .mapToObj(
            from ->
                Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + Limits.RECORD_BYTES)))
        .toList();
  }

  public int version() {
    return upgraders.size() + 1;
  }

  public byte[] write(Object value) {
    var bytes = new ByteArrayOutputStream(256);
    bytes.write(version());
    try {
      MAPPER.writeValue(bytes, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public <T> T read(byte[] bytes, Class<T> type) {
    if (bytes.length == 0 || bytes[0] < 1 || bytes[0] > version()) {
      throw new BadInputException(
          "a stored "
              + type.getSimpleName()
              + " is not in format version "
              + version()
              + "; if a newer shardwatch wrote it, run that release");
    }
    try {
      if (bytes[0] == version()) {
        return MAPPER.readValue(bytes, 1, bytes.length - 1, type);
      }
      ObjectNode record = MAPPER.readValue(bytes, 1, bytes.length - 1, ObjectNode.class);
      for (UnaryOperator<ObjectNode> upgrader : upgraders.subList(bytes[0] - 1, upgraders.size())) {
        record = upgrader.apply(record);
      }
      return MAPPER.treeToValue(record, type);
    } catch (IOException e) {
      throw new BadInputException("a stored " + type.getSimpleName() + " is damaged", e);
    }
  }

  private static Map.Entry<String, RecordFormat> shelf(
      String name, List<UnaryOperator<ObjectNode>> upgraders) {
    return Map.entry(name, new RecordFormat(upgraders));
  }

  /** Version 1 planned only for writes. */
  private static ObjectNode withoutRelief(ObjectNode held) {
    held.withObject("/advice/plan").putNull("relief");
    return held;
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
        SmileMapper.builder()
            .addModule(PackedSketch.module())
            .disable(SmileGenerator.Feature.ENCODE_BINARY_AS_7BIT)
            .enable(SmileGenerator.Feature.CHECK_SHARED_STRING_VALUES)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS);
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
