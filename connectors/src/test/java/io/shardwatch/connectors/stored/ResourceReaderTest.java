package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Resources.Oplog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceReaderTest {
  private final FakeResourceReads cluster = new FakeResourceReads();
  private final ResourceReader reader = new ResourceReader(cluster);

  @ParameterizedTest
  @CsvSource({"60,0,900", "30000,21600,43200", "90000,86400,172800", "9000000,604800,"})
  void theWindowIsBracketedWithAtMostOneStreamThatReads(long window, long reaches, Long misses) {
    cluster.oldestEntry = cluster.now - window;

    assertThat(reader.read().oplog()).isEqualTo(new Oplog(true, reaches, misses));
    assertThat(cluster.acceptedStreams).isLessThanOrEqualTo(1);
  }

  @Test
  void anOplogThatHasLostNothingShowsNoWindow() {
    assertThat(reader.read().oplog()).isEqualTo(Oplog.NEVER_ROLLED_OVER);
  }

  @Test
  void aTimeOutKeepsAPartWithItsAgeAndARefusalForgetsIt() {
    Resources first = reader.read();
    cluster.now += 1800;
    cluster.diskError = 50;
    assertThat(reader.read()).isEqualTo(first);

    cluster.diskError = 13;
    assertThat(reader.read())
        .isEqualTo(new Resources(null, first.oplog(), first.history(), cluster.now));
  }

  @Test
  void aReplicaSetIsNotProbed() {
    cluster.sharded = false;

    assertThat(reader.read()).isEqualTo(Resources.UNKNOWN);
    assertThat(cluster.acceptedStreams).isZero();
  }
}
