package io.shardwatch.store;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.summary.sketch.DistinctCount;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Packer;
import io.shardwatch.model.summary.sketch.Row;
import io.shardwatch.model.summary.sketch.RowSample;
import io.shardwatch.model.summary.sketch.Unpacker;
import java.io.IOException;
import java.util.List;

/**
 * A sketch as plain bytes: its components in order, without their names. Sketches are nearly all
 * that the judge reads and writes, and a mapper takes several times as long over their many parts.
 */
@SuppressWarnings("ArrayRecordComponent") // Only on its way to or from the mapper.
record PackedSketch(byte[] packed) {
  /** Each is stored as its index here. */
  private static final List<Operation> OPERATIONS =
      List.of(Operation.INSERT, Operation.UPDATE, Operation.REPLACE, Operation.DELETE);

  private static final int USUAL_ROW_BYTES = 96;

  /** The zeros that a draw ends in. */
  private static final int DRAW_ZEROS = 24;

  /** Makes a mapper write and read every sketch in this form. */
  static SimpleModule module() {
    return new SimpleModule()
        .addSerializer(
            KeySketch.class,
            new JsonSerializer<>() {
              @Override
              public void serialize(
                  KeySketch sketch, JsonGenerator out, SerializerProvider provider)
                  throws IOException {
                provider.defaultSerializeValue(of(sketch), out);
              }
            })
        .addDeserializer(
            KeySketch.class,
            new JsonDeserializer<>() {
              @Override
              public KeySketch deserialize(JsonParser in, DeserializationContext context)
                  throws IOException {
                try {
                  return context.readValue(in, PackedSketch.class).unpack();
                } catch (RuntimeException damaged) {
                  throw new IOException(damaged);
                }
              }
            });
  }

  private static PackedSketch of(KeySketch sketch) {
    int rows = sketch.insertSample().rows().size() + sketch.otherSample().rows().size();
    var out = new Packer(USUAL_ROW_BYTES * (rows + 1));
    out.number(sketch.pattern().size());
    sketch.pattern().fields().forEach(out::word);
    out.signed(sketch.pattern().hashedField()).number(sketch.since().packed());
    out.number(sketch.levels().size());
    for (KeySketch.Level level : sketch.levels()) {
      out.number(level.fields());
      pack(level.frequent(), out);
      pack(level.distinct(), out);
    }
    out.number(sketch.inserts());
    pack(sketch.insertedValues(), out);
    pack(sketch.insertSample(), out);
    pack(sketch.otherSample(), out);
    out.number(sketch.fields().size());
    for (KeySketch.FieldCounts field : sketch.fields()) {
      out.number(field.missing()).number(field.arrays());
      out.number(field.fractions()).number(field.updates());
    }
    return new PackedSketch(out.toBytes());
  }

  private KeySketch unpack() {
    var in = new Unpacker(packed);
    return new KeySketch(
        new KeyPattern(in.list(in::word), (int) in.signed()),
        new ClusterTime(in.number()),
        in.list(() -> new KeySketch.Level((int) in.number(), frequent(in), distinct(in))),
        in.number(),
        distinct(in),
        sample(in),
        sample(in),
        in.list(
            () -> new KeySketch.FieldCounts(in.number(), in.number(), in.number(), in.number())));
  }

  private static void pack(FrequentValues frequent, Packer out) {
    out.number(frequent.total()).number(frequent.insertedBytes()).number(frequent.floor());
    out.number(frequent.values().size());
    for (FrequentValues.Value value : frequent.values()) {
      out.bits(value.id()).key(value.key()).number(value.writes()).number(value.missed());
      out.number(value.inserts()).number(value.deletes()).number(value.insertedBytes());
    }
  }

  private static FrequentValues frequent(Unpacker in) {
    return new FrequentValues(in.number(), in.number(), in.number(), in.list(() -> value(in)));
  }

  private static FrequentValues.Value value(Unpacker in) {
    return new FrequentValues.Value(
        in.bits(), in.key(), in.number(), in.number(), in.number(), in.number(), in.number());
  }

  private static void pack(DistinctCount distinct, Packer out) {
    out.ints(distinct.tokens()).bytes(distinct.registers());
  }

  private static DistinctCount distinct(Unpacker in) {
    return new DistinctCount(in.ints(), in.bytes());
  }

  /** Each row's draw and second are told as the step from the row before, which is short. */
  private static void pack(RowSample sample, Packer out) {
    out.bits(sample.cutoff()).number(sample.rows().size());
    long draw = 0;
    long second = 0;
    for (Row row : sample.rows()) {
      out.number(Long.rotateRight(row.draw() - draw, DRAW_ZEROS));
      out.signed(row.time().seconds() - second).number(row.time().increment());
      out.number(OPERATIONS.indexOf(row.operation())).key(row.key()).key(row.id());
      out.number(row.bytes()).word(row.shard());
      draw = row.draw();
      second = row.time().seconds();
    }
  }

  private static RowSample sample(Unpacker in) {
    long cutoff = in.bits();
    var rows = new Row[in.count()];
    long draw = 0;
    long second = 0;
    for (int i = 0; i < rows.length; i++) {
      draw += Long.rotateLeft(in.number(), DRAW_ZEROS);
      second += in.signed();
      rows[i] =
          new Row(
              draw,
              ClusterTime.of(second, in.number()),
              OPERATIONS.get((int) in.number()),
              in.key(),
              in.key(),
              (int) in.number(),
              in.word());
    }
    return new RowSample(cutoff, List.of(rows));
  }
}
