package io.shardwatch.model.remedy;

import io.shardwatch.model.sketch.KeySketch;
import io.shardwatch.model.sketch.Row;
import io.shardwatch.model.sketch.RowSample;
import java.util.List;
import java.util.stream.Stream;

/** A sampled write, and the writes per second that it stands for. */
public record SampledWrite(Row row, double rate) {

  /** Inserts and other writes are sampled apart, so each kind has its own weight. */
  public static List<SampledWrite> in(KeySketch sketch, double rate) {
    double insertRate = rate * sketch.inserts() / sketch.writes();
    return Stream.concat(
            weighted(sketch.insertSample(), insertRate),
            weighted(sketch.otherSample(), rate - insertRate))
        .toList();
  }

  private static Stream<SampledWrite> weighted(RowSample sample, double rate) {
    return sample.rows().stream().map(row -> new SampledWrite(row, rate / sample.rows().size()));
  }
}
