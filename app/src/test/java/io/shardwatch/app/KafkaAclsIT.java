package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.support.Failure;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.GuardedBroker;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Receiver;
import io.shardwatch.app.testing.ReplayedShop;
import io.shardwatch.model.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ACLs that the manual gives to {@code run} are enough, and each is needed. */
@Tag("full")
class KafkaAclsIT {
  @TempDir static Path directory;
  private static GuardedBroker broker;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = new GuardedBroker(directory.resolve("kafka"));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @Test
  void runUsesEveryTopicAndGroupWithJustThoseAcls() throws Exception {
    ReplayedShop shop = ReplayedShop.get(directory);
    var topics = new Topics("default");
    KafkaAccess kafka = broker.as("admin");
    broker.allow(GuardedBroker.documentedAcls("run", "default"));
    Path options = broker.optionFile("run", directory.resolve("options"));
    try (var receiver = new Receiver(0);
        Admin admin = Admin.create(kafka.settings());
        var run =
            new Launched(
                Cli.ROOT.resolve("shardwatch"),
                directory,
                Map.of("SHARDWATCH_KAFKA_OPTION_FILE", options.toString()),
                "run",
                "--kafka=" + kafka.servers(),
                "--webhook=" + receiver.url(),
                "--port=0")) {
      run.url();
      Kafkas.publishCatalog(kafka, topics, shop.simulation().snapshots());
      try (var producer = kafka.writer()) {
        producer.send(new ProducerRecord<>(topics.changes(), new byte[] {1}));
        // Enough for the first alert.
        shop.writes().stream()
            .limit(60_000)
            .forEach(write -> producer.send(ReplayedShop.recordOf(write, topics, 1)));
      }
      run.eventually(120, () -> assertThat(run.out()).contains("FIRING"));
      run.eventually(
          60,
          () ->
              assertThat(
                      admin
                          .listConsumerGroupOffsets("shardwatch.default.webhook")
                          .partitionsToOffsetAndMetadata()
                          .get())
                  .isNotEmpty());
      assertThat(Kafkas.readAll(kafka, Pattern.compile(topics.deadLetters()))).hasSize(1);
      assertThat(directory.resolve("shardwatch-data/shardwatch.log"))
          .content()
          .doesNotContainIgnoringCase("authoriz");
    }
  }

  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource({
    "TOPIC, CREATE, Create on the topic %s.catalog",
    "TOPIC, DESCRIBE_CONFIGS, DescribeConfigs on the topic %s.catalog",
    "TOPIC, READ, Read on the topic %s.catalog",
    "TOPIC, WRITE, Write on the topic %s.catalog",
    "GROUP, READ, Read on the group %s",
    "TRANSACTIONAL_ID, WRITE, Write on its transactional ids"
  })
  void aMissingOneIsNamedAtTheStart(ResourceType resource, AclOperation operation, String named)
      throws Exception {
    var topics = new Topics(resource + "-" + operation);
    broker.allow(
        GuardedBroker.documentedAcls("run", topics.cluster()).stream()
            .filter(
                acl ->
                    acl.pattern().resourceType() != resource
                        || acl.entry().operation() != operation)
            .toList());
    assertThatThrownBy(() -> TopicSetup.ensure(broker.as("run"), topics, List.of()))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("lacks " + named.formatted(topics.applicationId()))
        .hasMessageEndingWith("with the prefix " + topics.applicationId());
  }

  @Test
  void aPrefixThatEndsInADotMissesTheChangelogs() throws Exception {
    broker.allow(GuardedBroker.documentedAcls("run", "dotted."));
    assertThatThrownBy(() -> TopicSetup.ensure(broker.as("run"), new Topics("dotted"), List.of()))
        .hasMessageContaining("lacks Create on the topic shardwatch.dotted-fold-changelog");
  }
}
