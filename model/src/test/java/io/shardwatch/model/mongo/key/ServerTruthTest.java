package io.shardwatch.model.mongo.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.state.RecordFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ServerTruthTest {
  private record Sample(BsonValue value, int rank, long hash) {}

  private static List<Sample> samples;

  @BeforeAll
  static void readWhatTheServerSaid() throws IOException {
    samples =
        Files.readAllLines(Path.of(System.getProperty("project.root"), "testdata", "values.jsonl"))
            .stream()
            .map(BsonDocument::parse)
            .map(
                line ->
                    new Sample(
                        line.get("value"),
                        line.getNumber("rank").intValue(),
                        Long.parseLong(line.getString("hash").getValue())))
            .toList();
    assertThat(samples).hasSize(454);
  }

  @Test
  void everyHashIsTheServers() {
    assertThat(samples)
        .allSatisfy(sample -> assertThat(MongoHash.of(sample.value)).isEqualTo(sample.hash));
  }

  @Test
  void everyPairComparesAsItsRanksDo() {
    assertThat(
            pairsWhere(
                (a, b) ->
                    Integer.signum(BsonOrder.compare(a.value, b.value))
                        != Integer.compare(a.rank, b.rank)))
        .isEmpty();
  }

  @Test
  void fingerprintsAreEqualExactlyWhereTheServerCallsValuesEqual() {
    assertThat(
            pairsWhere(
                (a, b) ->
                    (Fingerprints.of(a.value) == Fingerprints.of(b.value)) != (a.rank == b.rank)))
        .isEmpty();
  }

  @Test
  void everyValueSurvivesBeingStored() {
    assertThat(samples)
        .allSatisfy(
            sample ->
                assertThat(
                        RecordFormat.FIRST
                            .read(
                                RecordFormat.FIRST.write(KeyValue.of(sample.value)), KeyValue.class)
                            .field(0))
                    .isEqualTo(sample.value));
  }

  private static List<List<Sample>> pairsWhere(BiPredicate<Sample, Sample> wrong) {
    return samples.stream()
        .flatMap(a -> samples.stream().filter(b -> wrong.test(a, b)).map(b -> List.of(a, b)))
        .limit(5)
        .toList();
  }
}
