package io.shardwatch.model.state;

import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The bytes of one kind of internal record: one byte of version, then the value as Smile (binary
 * JSON). The names of its components are part of the format, so a change to them needs a new
 * version and an upgrader.
 *
 * @param upgraders the first turns version 1 into version 2, and so on
 */
public record RecordFormat(ObjectMapper mapper, List<UnaryOperator<ObjectNode>> upgraders) {
  /** Of the records that connectors send, which have never changed. */
  public static final RecordFormat FIRST = new RecordFormat(smile().build(), List.of());

  public static SmileMapper.Builder smile() {
    return SmileMapper.builder()
        .disable(SmileGenerator.Feature.ENCODE_BINARY_AS_7BIT)
        .enable(SmileGenerator.Feature.CHECK_SHARED_STRING_VALUES)
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS);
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
      mapper.writeValue(bytes, value);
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
        return mapper.readValue(bytes, 1, bytes.length - 1, type);
      }
      ObjectNode record = mapper.readValue(bytes, 1, bytes.length - 1, ObjectNode.class);
      for (UnaryOperator<ObjectNode> upgrader : upgraders.subList(bytes[0] - 1, upgraders.size())) {
        record = upgrader.apply(record);
      }
      return mapper.treeToValue(record, type);
    } catch (IOException e) {
      throw new BadInputException("a stored " + type.getSimpleName() + " is damaged", e);
    }
  }
}
