package io.shardwatch.app.kafka;

import io.shardwatch.app.support.Failure;
import io.shardwatch.model.Topics;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;

/** Names a missing ACL at the start. Otherwise some would show only with the first alert. */
final class Acls {
  private final Topics topics;

  Acls(Topics topics) {
    this.topics = topics;
  }

  void requireUses(OwnTopic topic, TopicDescription found) {
    Set<AclOperation> allowed = found.authorizedOperations();
    // The topic was just described, so a list without that right is from a service that keeps none.
    if (allowed == null || !allowed.contains(AclOperation.DESCRIBE)) {
      return;
    }
    for (AclOperation use : topic.uses()) {
      if (!allowed.contains(use)) {
        throw missingOnTopic(use, topic.name());
      }
    }
  }

  /** Read on a group and Write on a transactional id each imply the Describe that is tried here. */
  void requireGroupAndTransactions(Admin admin) throws InterruptedException {
    String id = topics.applicationId();
    KafkaFuture<?> group = admin.listConsumerGroupOffsets(id).all();
    // Streams adds a dash and a random suffix to the application id.
    KafkaFuture<?> transaction = admin.describeTransactions(List.of(id + "-check")).all();
    if (failsWith(group, GroupAuthorizationException.class)) {
      throw missing("Read on the group " + id, "groups");
    }
    if (failsWith(transaction, TransactionalIdAuthorizationException.class)) {
      throw missing("Write on its transactional ids", "transactional ids");
    }
  }

  Failure missingOnTopic(AclOperation operation, String topic) {
    return missing(nameOf(operation) + " on the topic " + topic, "topics");
  }

  /** As Kafka's tools spell it, such as {@code DescribeConfigs}. */
  private static String nameOf(AclOperation operation) {
    return Stream.of(operation.name().split("_", -1))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  private Failure missing(String right, String resources) {
    return new Failure(
        "the Kafka user lacks %s; allow that on all %s with the prefix %s"
            .formatted(right, resources, topics.applicationId()));
  }

  /** Any other failure says nothing about ACLs, and is left to Streams, which tries again. */
  private static boolean failsWith(KafkaFuture<?> call, Class<? extends Exception> refusal)
      throws InterruptedException {
    try {
      call.get();
      return false;
    } catch (ExecutionException e) {
      return refusal.isInstance(e.getCause());
    }
  }
}
