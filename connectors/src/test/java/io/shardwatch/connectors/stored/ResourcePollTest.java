package io.shardwatch.connectors.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.mongo.routing.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ResourcePollTest {
  private final FakeResourceReads cluster = new FakeResourceReads();
  private final List<Resources> sent = new ArrayList<>();
  private final ResourcePoll poll = new ResourcePoll(new ResourceReader(cluster), sent::add);

  @Test
  void theyAreReadTwiceAnHour() {
    LongStream.range(0, 3600).forEach(poll::advance);

    assertThat(sent).hasSize(2);
    assertThat(cluster.acceptedStreams).isEqualTo(2);
  }

  @Test
  void aTimeOutAfterARestartReplacesTheEarlierRecordOnlyIfItLasts() {
    cluster.diskError = 50;
    LongStream.range(0, 200).forEach(poll::advance);
    assertThat(sent).isEmpty();

    LongStream.range(200, 600).forEach(poll::advance);
    assertThat(sent).singleElement().matches(read -> read.disks() == null && read.oplog() != null);
  }
}
