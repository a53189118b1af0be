package io.shardwatch.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedTest {
  private static final Topics TOPICS = new Topics("c");
  private static final List<NamespaceGlob> SPLITS =
      Stream.of("shop", "shop.orders", "*.log_*", "shop.orders", "crm.a_b", "crm.a.b")
          .map(NamespaceGlob::parse)
          .toList();

  @ParameterizedTest
  @CsvSource({
    "shop.orders, .shop_orders, .shop_orders",
    "shop.users, .shop, .shop",
    "shop.log_1, .shop, .shop_log__",
    "crm.log_1, .__log__, .crm_log__",
    "crm.a.b, .crm_a_b, .crm_a_b",
    "crm.users, '', .crm"
  })
  void eachWriteIsInExactlyOneFeed(String namespace, String topic, String topicPerDatabase) {
    assertThat(carriers(namespace, List.of())).containsExactly(topic);
    assertThat(carriers(namespace, List.of("shop", "crm"))).containsExactly(topicPerDatabase);
  }

  @Test
  void feedsHaveTopicsOfTheirOwnThatRunReads() {
    assertThat(Feed.plan(TOPICS, List.of(), SPLITS))
        .extracting(Feed::topic)
        .hasSize(6)
        .doesNotHaveDuplicates()
        .allMatch(TOPICS.allChanges().asMatchPredicate());
  }

  /** The ends of their topics' names, without the hash. */
  private static Stream<String> carriers(String namespace, List<String> databases) {
    return Feed.plan(TOPICS, databases, SPLITS).stream()
        .filter(feed -> feed.database() == null || namespace.startsWith(feed.database() + '.'))
        .filter(feed -> new Scope(feed.only(), feed.except(), Map.of()).accepts(namespace))
        .map(feed -> feed.topic().substring(TOPICS.changes().length()).replaceAll("-\\w+$", ""));
  }
}
