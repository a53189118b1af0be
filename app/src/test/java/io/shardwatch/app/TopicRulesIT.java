package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.Topics;
import io.shardwatch.streams.MonitorTopology;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics on brokers that have rules for new ones, and topics that someone else has made. */
@Tag("full")
class TopicRulesIT {
  private static final String NO_COLLECTIONS =
      "{at: Timestamp(1, 0), shards: [{_id: 'a'}], databases: [], collections: [], chunks: []}";

  private static EmbeddedBroker broker;
  private static KafkaAccess kafka;
  private static Admin admin;

  /** The published rules of the service that a topic's cluster is named after. */
  public static final class ServiceRules implements CreateTopicPolicy {
    private static final Set<String> EDITABLE_ON_SERVERLESS =
        Set.of(
            "cleanup.policy",
            "compression.type",
            "max.message.bytes",
            "message.timestamp.difference.max.ms",
            "message.timestamp.type",
            "retention.bytes",
            "retention.ms");

    @Override
    public void validate(RequestMetadata topic) {
      Map<String, String> config = topic.configs();
      if (topic.topic().startsWith("shardwatch.confluent")
          && Long.parseLong(config.getOrDefault("segment.bytes", "104857600")) < 52_428_800) {
        throw new PolicyViolationException("segment.bytes is under the minimum");
      }
      if (topic.topic().startsWith("shardwatch.serverless")
          && !EDITABLE_ON_SERVERLESS.containsAll(config.keySet())) {
        throw new PolicyViolationException("not all of these can be set: " + config.keySet());
      }
      if (topic.topic().startsWith("shardwatch.closed")) {
        throw new PolicyViolationException("ask the platform team");
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void startBroker(@TempDir Path directory) throws Exception {
    broker =
        new EmbeddedBroker(
            directory, Map.of("create.topic.policy.class.name", ServiceRules.class.getName()));
    kafka = broker.access();
    admin = Admin.create(kafka.settings());
  }

  @AfterAll
  static void stopBroker() {
    admin.close();
    broker.close();
  }

  /** The broker's own default is 64 MiB. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({"plain, 8, 32", "confluent, 50, 50", "serverless, 64, 64"})
  void runStartsWithTheSmallestSegmentsAllowed(
      String service, int catalogMib, int changelogMib, @TempDir Path directory) throws Exception {
    var topics = new Topics(service);
    try (var run =
        new Launched(
            directory, "run", "--kafka", kafka.servers(), "--cluster", service, "--port=0")) {
      run.url();
      Kafkas.publishCatalog(kafka, topics, List.of(BsonDocument.parse(NO_COLLECTIONS)));
      run.eventually(120, () -> assertThat(run.get("/metrics")).contains("waiting_for_feed"));
    }
    assertCompactedInSegmentsOf(
        catalogMib, List.of(topics.catalog(), topics.samples(), topics.load()));
    assertCompactedInSegmentsOf(changelogMib, MonitorTopology.changelogs(topics));
    // The next start finds them all in order.
    TopicSetup.ensure(kafka, topics, List.of(topics.changes()));
  }

  @Test
  void anyOtherRefusalIsPassedOnWithItsTopic() {
    assertThatThrownBy(() -> TopicSetup.ensure(kafka, new Topics("closed"), List.of()))
        .hasMessage(
            "Kafka refuses to create the topic shardwatch.closed.catalog: ask the platform team");
  }

  @ParameterizedTest(name = "{1} with {2}")
  @CsvSource({
    "one, .catalog, delete",
    "two, .catalog, 'compact,delete'",
    "three, .samples, delete",
    "four, -judge-changelog, delete"
  })
  void aTopicThatWouldLoseItsFactsIsRefusedUntilItIsCompacted(
      String cluster, String suffix, String policy) throws Exception {
    var topics = new Topics(cluster);
    String name = topics.applicationId() + suffix;
    create(name, Map.of("cleanup.policy", policy));
    assertThatThrownBy(() -> TopicSetup.ensure(kafka, topics, List.of()))
        .hasMessageContaining(name + " must be compacted, but has cleanup.policy=" + policy)
        .hasMessageContaining("--alter --topic " + name + " --add-config cleanup.policy=compact");

    var compact =
        new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET);
    admin.incrementalAlterConfigs(Map.of(resource(name), List.of(compact))).all().get();
    await().until(() -> setting(name, "cleanup.policy").equals("compact"));
    TopicSetup.ensure(kafka, topics, List.of());
    assertThat(admin.listTopics().names().get()).contains(topics.alerts());
  }

  @Test
  void aCompactedTopicThatNeverExpiresIsAccepted() throws Exception {
    var topics = new Topics("kept");
    create(
        topics.catalog(),
        Map.of("cleanup.policy", "compact,delete", "retention.ms", "-1", "retention.bytes", "-1"));
    TopicSetup.ensure(kafka, topics, List.of());
    assertThat(admin.listTopics().names().get()).contains(topics.alerts());
  }

  @Test
  void aCatalogWithTwoPartitionsIsRefused() throws Exception {
    var topics = new Topics("wide");
    Kafkas.createTopic(kafka, topics.catalog(), 2);
    assertThatThrownBy(() -> TopicSetup.ensure(kafka, topics, List.of()))
        .hasMessageContaining("shardwatch.wide.catalog must have exactly one partition");
  }

  private static void assertCompactedInSegmentsOf(int mib, List<String> topics) throws Exception {
    for (String topic : topics) {
      assertThat(setting(topic, "cleanup.policy")).as(topic).isEqualTo("compact");
      assertThat(setting(topic, "segment.bytes")).as(topic).asInt().isEqualTo(mib << 20);
    }
  }

  private static void create(String topic, Map<String, String> config) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(config))).all().get();
  }

  private static String setting(String topic, String name) throws Exception {
    ConfigResource resource = resource(topic);
    return admin.describeConfigs(List.of(resource)).all().get().get(resource).get(name).value();
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
