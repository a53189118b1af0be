package io.shardwatch.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.Topics;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeedsTest {
  private static final Topics OURS = new Topics("default");

  @Test
  void eachPatternIsOneConnector() {
    Feeds feeds = Feeds.ofTheUser(List.of(Pattern.compile("a\\..*|beat-a"), Pattern.compile(".*")));

    assertThat(
            Stream.of("a.x-0", "a.y-11", "beat-a-0", "b.x-0", "beat-b-0")
                .collect(Collectors.groupingBy(partition -> feeds.connectorOf(partition, OURS)))
                .values())
        .containsExactlyInAnyOrder(
            List.of("a.x-0", "a.y-11", "beat-a-0"), List.of("b.x-0", "beat-b-0"));
    assertThat(Stream.of("beat-a", "b.x", OURS.alerts()).filter(feeds.topics().asMatchPredicate()))
        .containsExactly("beat-a", "b.x");
  }

  @Test
  void eachOfOurOwnTopicsIsOneConnector() {
    Feeds feeds = Feeds.of(OURS);

    assertThat(feeds.connectorOf(OURS.changes() + "-0", OURS))
        .isEqualTo(feeds.connectorOf(OURS.changes() + "-1", OURS))
        .isNotEqualTo(feeds.connectorOf(OURS.changesOf("shop") + "-0", OURS));
  }
}
