package io.shardwatch.connectors.stored;

import static io.shardwatch.connectors.stored.FakeValueReads.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.connectors.stored.ValueReads.Extent;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.mongo.routing.StoredSample.Measured;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueProbeTest {
  private static final KeyPattern KEY = KeyPattern.parse("{k: 1}");
  private static final double GIGABYTE = 1L << 30;
  private static final double TERABYTE = 1L << 40;

  private final FakeValueReads cluster = new FakeValueReads();

  @Test
  void valuesThatTheSampleOfATerabyteMissesAreFoundByTheirFlagOrTheirWrites() {
    cluster.flagged = List.of(-1);
    cluster.written = List.of(-2, 5, -2, 6, -2);
    cluster.stored.put(-1, new Extent(300_000, 300_000_000));
    cluster.stored.put(-2, new Extent(4000, 4_000_000));

    assertThat(probe(TERABYTE, 0))
        .containsExactly(
            new Measured(key(-1), 300_000_000, 70_805_500, false),
            new Measured(key(-2), 4_000_000, 0, false));
  }

  @Test
  void theOrphansOfAValueThatHasJustMovedAreNotCounted() {
    cluster.copies = 2;
    cluster.flagged = List.of(-1, -2, -3);
    cluster.stored.put(-1, new Extent(1500, 1_500_000));
    cluster.stored.put(-2, new Extent(10_000, 10_000_000));
    cluster.stored.put(-3, new Extent(300_000, 300_000_000));
    assertThat(probe(TERABYTE, 0))
        .extracting(Measured::bytes)
        .containsExactly(1_500_000L, 10_000_000L, 300_000_000L);
  }

  @Test
  void aSampleThatSeesEveryNotableValueCostsNoChangeStream() {
    cluster.stored.put(0, new Extent(200_000, 200_000_000));

    assertThat(probe(GIGABYTE, 400)).containsExactly(new Measured(key(0), 200_000_000, 0, false));
    assertThat(cluster.streamsOpened).isZero();
  }

  @Test
  void theSampleSetsTheDocumentSizeWhereTheFirstOnesAreUntypical() {
    cluster.stored.put(0, new Extent(200_000, 20_000_000));

    assertThat(probe(GIGABYTE, 400)).extracting(Measured::bytes).containsExactly(200_000_000L);
  }

  @Test
  void aCountThatReachesItsLimitIsOnlyALowerBound() {
    cluster.stored.put(0, new Extent(50_000_000, 50_000_000_000L));

    assertThat(probe(TERABYTE, 100)).containsExactly(new Measured(key(0), 1_000_001_000, 0, true));
  }

  @Test
  void aRefusedChangeStreamLosesOnlyTheWrittenValues() {
    cluster.streamFailure = FakeReads.NO_ROLE;
    cluster.flagged = List.of(-1);

    assertThat(probe(TERABYTE, 0)).extracting(Measured::value).containsExactly(key(-1));
  }

  @Test
  void theNumberOfProbesIsBoundedAndASmallCollectionGetsNone() {
    cluster.flagged = IntStream.range(-100, -50).boxed().toList();
    cluster.written = IntStream.range(0, 100).map(i -> -1 - i / 2).boxed().toList();

    assertThat(probe(1 << 20, 400)).isEmpty();
    assertThat(cluster.measured).isEmpty();
    assertThat(probe(TERABYTE, 0)).hasSize(ValueProbe.FLAGGED_CHUNKS + ValueProbe.VALUES_OF_A_KIND);
  }

  /** On a sample of 2,000 documents, each with its own value but for some that share 0. */
  private List<Measured> probe(double dataBytes, int zeros) {
    var sample =
        new StoredSample(
            "a.b",
            ClusterTime.BEGINNING,
            List.of("k"),
            List.of(),
            IntStream.rangeClosed(1, 2000)
                .mapToObj(i -> new StoredSample.Document(key(i <= zeros ? 0 : i), 1000))
                .toList());
    StoredSample.Probes probes =
        new ValueProbe(cluster, KEY, sample, dataBytes, cluster.copies > 1).run();
    return probes == null ? List.of() : probes.values();
  }
}
