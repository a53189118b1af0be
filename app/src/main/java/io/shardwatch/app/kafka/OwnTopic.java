package io.shardwatch.app.kafka;

import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;

import io.shardwatch.model.Topics;
import io.shardwatch.streams.MonitorTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;

/**
 * One of a monitor's topics, as the monitor needs it.
 *
 * @param uses what the monitor itself does with its records
 */
record OwnTopic(
    String name, Partitions partitions, Map<String, String> config, List<AclOperation> uses) {

  enum Partitions {
    ONE,
    ANY,
    /** Only Streams knows how many, and so it creates the topic. */
    CHOSEN_BY_STREAMS
  }

  /** Small segments let compaction keep short what each start reads whole. */
  private static final Map<String, String> COMPACTED =
      Map.of(
          CLEANUP_POLICY_CONFIG,
          CLEANUP_POLICY_COMPACT,
          SEGMENT_BYTES_CONFIG,
          Integer.toString(8 << 20));

  private static final Map<String, String> KEPT_A_MONTH =
      Map.of(RETENTION_MS_CONFIG, Long.toString(Duration.ofDays(30).toMillis()));

  static List<OwnTopic> all(Topics topics, List<String> inputs) {
    List<AclOperation> both = List.of(READ, WRITE);
    List<OwnTopic> all = new ArrayList<>();
    all.add(new OwnTopic(topics.catalog(), Partitions.ONE, COMPACTED, both));
    all.add(new OwnTopic(topics.samples(), Partitions.ANY, COMPACTED, List.of(READ)));
    all.add(new OwnTopic(topics.load(), Partitions.ANY, COMPACTED, List.of(READ)));
    all.add(new OwnTopic(topics.summaries(), Partitions.ONE, Map.of(), both));
    all.add(new OwnTopic(topics.alerts(), Partitions.ONE, KEPT_A_MONTH, both));
    all.add(new OwnTopic(topics.deadLetters(), Partitions.ANY, Map.of(), List.of(WRITE)));
    for (String input : inputs) {
      all.add(new OwnTopic(input, Partitions.ANY, Map.of(), List.of(READ)));
    }
    for (String changelog : MonitorTopology.changelogs(topics)) {
      all.add(new OwnTopic(changelog, Partitions.CHOSEN_BY_STREAMS, COMPACTED, both));
    }
    return all;
  }

  boolean isCompacted() {
    return CLEANUP_POLICY_COMPACT.equals(config.get(CLEANUP_POLICY_CONFIG));
  }

  NewTopic toCreate() {
    return new NewTopic(name, Optional.of(1), Optional.empty()).configs(config);
  }
}
