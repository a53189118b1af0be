package io.shardwatch.app.kafka;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import io.shardwatch.app.kafka.OwnTopic.Partitions;
import io.shardwatch.app.support.Failure;
import io.shardwatch.model.Topics;
import io.shardwatch.streams.SegmentFittingAdmin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates a monitor's topics where they are missing, and checks that it can work with each. */
public final class TopicSetup {
  private static final int TIMEOUT_MILLIS = 15_000;
  private static final int RETRY_MILLIS = 50;

  private final Admin admin;
  private final Acls acls;

  private TopicSetup(Admin admin, Acls acls) {
    this.admin = admin;
    this.acls = acls;
  }

  /**
   * @param inputs our own changes topics; none where the events are in the user's
   */
  public static void ensure(KafkaAccess kafka, Topics topics, List<String> inputs)
      throws InterruptedException {
    Map<String, Object> settings = kafka.settings();
    settings.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    try (Admin admin = new SegmentFittingAdmin(settings)) {
      new TopicSetup(admin, new Acls(topics)).ensure(OwnTopic.all(topics, inputs));
    } catch (ExecutionException | KafkaException e) {
      Throwable cause = Failure.rootCause(e);
      throw new Failure(
          cause instanceof TimeoutException
              ? "cannot reach Kafka at "
                  + kafka
                  + "; check --kafka, any security settings in --kafka-option, and that the brokers"
                  + " are running"
              : "cannot use Kafka at " + kafka + ": " + cause.getMessage(),
          e);
    }
  }

  private void ensure(List<OwnTopic> wanted) throws ExecutionException, InterruptedException {
    var existing = admin.listTopics().names().get();
    for (OwnTopic topic : wanted) {
      if (existing.contains(topic.name()) || create(topic)) {
        checkPartitionsAndAcls(topic);
        if (topic.isCompacted()) {
          requireCompaction(topic.name());
        }
      }
    }
    acls.requireGroupAndTransactions(admin);
  }

  /** Whether the topic now exists. One that Streams will create is only tried out. */
  private boolean create(OwnTopic topic) throws ExecutionException, InterruptedException {
    boolean tryOut = topic.partitions() == Partitions.CHOSEN_BY_STREAMS;
    try {
      admin
          .createTopics(List.of(topic.toCreate()), new CreateTopicsOptions().validateOnly(tryOut))
          .all()
          .get();
      return !tryOut;
    } catch (ExecutionException e) {
      Throwable cause = Failure.rootCause(e);
      if (cause instanceof TopicExistsException) {
        // Another instance, or a connector, was first.
        return true;
      }
      if (cause instanceof TopicAuthorizationException) {
        throw acls.missingOnTopic(AclOperation.CREATE, topic.name());
      }
      if (cause instanceof TimeoutException) {
        throw e;
      }
      throw new Failure(
          "Kafka refuses to create the topic " + topic.name() + ": " + cause.getMessage(), e);
    }
  }

  private void checkPartitionsAndAcls(OwnTopic topic)
      throws ExecutionException, InterruptedException {
    String name = topic.name();
    var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    TopicDescription found =
        lookUp(
            name,
            topic.uses().get(0),
            () ->
                requireNonNull(
                    admin.describeTopics(List.of(name), options).topicNameValues().get(name)));
    if (topic.partitions() == Partitions.ONE && found.partitions().size() != 1) {
      throw new Failure(
          "the topic "
              + name
              + " must have exactly one partition; delete it, and shardwatch will create it");
    }
    acls.requireUses(topic, found);
  }

  /** Such a topic holds facts that are sent once, and retention would delete them in silence. */
  private void requireCompaction(String topic) throws ExecutionException, InterruptedException {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Config config =
        lookUp(
            topic,
            AclOperation.DESCRIBE_CONFIGS,
            () -> requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource)));
    String policy = valueOf(config, CLEANUP_POLICY_CONFIG);
    boolean neverExpires =
        valueOf(config, RETENTION_MS_CONFIG).equals("-1")
            && valueOf(config, RETENTION_BYTES_CONFIG).equals("-1");
    if (!policy.equals(CLEANUP_POLICY_COMPACT)
        && !(policy.contains(CLEANUP_POLICY_COMPACT) && neverExpires)) {
      throw new Failure(
          ("the topic %1$s must be compacted, but has cleanup.policy=%2$s; run 'kafka-configs.sh"
                  + " --bootstrap-server SERVERS --alter --topic %1$s --add-config"
                  + " cleanup.policy=compact', then restart the catalog connector and its tasks")
              .formatted(topic, policy));
    }
  }

  private static String valueOf(Config config, String name) {
    return Optional.ofNullable(config.get(name)).map(ConfigEntry::value).orElse("");
  }

  /** Asks until the broker that answers has heard of the topic, which may be new. */
  private <T> T lookUp(String topic, AclOperation needed, Supplier<KafkaFuture<T>> question)
      throws ExecutionException, InterruptedException {
    for (int waited = 0; ; waited += RETRY_MILLIS) {
      try {
        return question.get().get();
      } catch (ExecutionException e) {
        if (e.getCause() instanceof TopicAuthorizationException) {
          throw acls.missingOnTopic(needed, topic);
        }
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException)
            || waited >= TIMEOUT_MILLIS) {
          throw e;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }
}
