package io.shardwatch.model.facts.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;

class StoredValuesTest {
  private static final KeyPattern KEY = KeyPattern.parse("{k: 'hashed'}");
  private static final double MEGABYTE = 1 << 20;
  private static final double TERABYTE = 1L << 40;

  private final Random random = new Random(13);

  @Test
  void theTrueSizeIsNearlyAlwaysWithinTheMarginAndTheMarginIsNoWider() {
    List<ValueSize> estimates =
        Stream.generate(() -> values(() -> random.nextInt(10) == 0 ? 0 : random.nextInt(), null))
            .limit(100)
            .map(stored -> stored.largest().get(0))
            .toList();

    assertThat(estimates)
        .allMatch(size -> size.value().equals(key(0)) && size.margin() < 0.3 * size.bytes())
        .filteredOn(size -> Math.abs(size.bytes() - TERABYTE / 10) <= size.margin())
        .hasSizeGreaterThanOrEqualTo(98);
  }

  @Test
  void valuesThatShareAFewSampledDocumentsByChanceDoNotPassForOversized() {
    // Each of these values holds 105 MB, and one sampled document stands for five times that.
    StoredValues stored = values(() -> random.nextInt(10_000), null);

    assertThat(stored.largest().get(0).bytes()).isGreaterThan(1000 * MEGABYTE);
    assertThat(stored.over(256 * MEGABYTE)).isEmpty();
    assertThat(stored.smallestShareSeen()).isCloseTo(0.005, within(1e-6));
  }

  @Test
  void aProbeAddsAValueThatTheSampleMissedAndOverrulesAnEstimate() {
    var probes =
        new StoredSample.Probes(
            KEY,
            List.of(
                new StoredSample.Measured(key(-1), 300 << 20, 0, false),
                new StoredSample.Measured(key(0), 5 << 20, 0, false)));

    assertThat(
            values(() -> random.nextInt(100) == 0 ? 0 : random.nextInt(), probes)
                .over(256 * MEGABYTE))
        .extracting(ValueSize::value, ValueSize::bytes, ValueSize::basis)
        .containsExactly(tuple(key(-1), 300 * MEGABYTE, ValueSize.Basis.MEASURED));
  }

  @Test
  void aCappedProbeGivesWayToALargerEstimateAndOneOfAnotherKeyIsIgnored() {
    var capped = List.of(new StoredSample.Measured(key(0), 1 << 30, 0, true));

    assertThat(values(() -> 0, new StoredSample.Probes(KEY, capped)).largest())
        .extracting(ValueSize::bytes)
        .containsExactly(TERABYTE);
    assertThat(values(random::nextInt, new StoredSample.Probes(KeyPattern.ID, capped)).largest())
        .isEmpty();
  }

  @Test
  void aSampleThatFavouredLargeDocumentsStillGivesTrueSizes() {
    // A tenth of the documents have the value 0, and are ten times as large: 53% of the bytes.
    List<StoredSample.Document> byPage =
        Stream.generate(
                () ->
                    random.nextInt(19) < 10
                        ? new StoredSample.Document(key(0), 2000)
                        : new StoredSample.Document(key(random.nextInt()), 200))
            .limit(2000)
            .toList();
    var drawn = new StoredSample("a.b", ClusterTime.BEGINNING, List.of("k"), List.of(), byPage);

    ValueSize size =
        StoredValues.of(KEY, drawn.calibratedTo(380), TERABYTE).orElseThrow().largest().get(0);

    assertThat(size.bytes()).isCloseTo(TERABYTE * 10 / 19, within(size.margin()));
    assertThat(size.margin()).isLessThan(0.05 * TERABYTE);
    assertThat(drawn.calibratedTo(1200).sizeBias()).as("had it been drawn evenly").isZero();
  }

  private static StoredValues values(IntSupplier draw, StoredSample.Probes probes) {
    List<StoredSample.Document> documents =
        Stream.generate(() -> new StoredSample.Document(key(draw.getAsInt()), 1024))
            .limit(2000)
            .toList();
    return StoredValues.of(
            KEY,
            new StoredSample(
                "a.b", ClusterTime.BEGINNING, List.of("k"), List.of(), documents, 0, probes),
            TERABYTE)
        .orElseThrow();
  }

  private static KeyValue key(int value) {
    return KeyValue.of(new BsonInt32(value));
  }
}
