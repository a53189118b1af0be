package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.kafka.clients.admin.AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG;
import static org.apache.kafka.clients.admin.AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Kafkas;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BesideTheCluster
class BrokerSecretIT {
  @Test
  void bothListenersNeedTheSecretOfThisRunWhichIsInNoFile(@TempDir Path directory)
      throws Exception {
    KafkaAccess earlier;
    try (var broker = EmbeddedBroker.withSecret(directory)) {
      earlier = broker.access();
      Kafkas.createTopic(earlier, "kept", 1);
      earlier.sendNow("kept", new byte[1]);
    }
    try (var broker = EmbeddedBroker.withSecret(directory)) {
      KafkaAccess kafka = broker.access();
      assertThat(Kafkas.readAll(kafka, Pattern.compile("kept"))).hasSize(1);

      for (Map<String, String> listener :
          List.of(
              Map.of(BOOTSTRAP_SERVERS_CONFIG, kafka.servers()),
              Map.of(BOOTSTRAP_CONTROLLERS_CONFIG, controllerOf(kafka)))) {
        assertThat(clusterIdAt(listener, kafka.passed(), 30_000)).isNotEmpty();
        assertThatThrownBy(() -> clusterIdAt(listener, Map.of(), 1000))
            .hasCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> clusterIdAt(listener, earlier.passed(), 30_000))
            .hasCauseInstanceOf(SaslAuthenticationException.class);
      }
    }
    String password = earlier.passed().get("sasl.jaas.config").split("password=\"|\" user_")[1];
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(password)).as("%s", file).isFalse();
      }
    }
  }

  private static String controllerOf(KafkaAccess kafka) throws Exception {
    var node = new ConfigResource(ConfigResource.Type.BROKER, "1");
    try (Admin admin = Admin.create(kafka.settings())) {
      var config = admin.describeConfigs(List.of(node)).all().get().get(node);
      return config.get("controller.quorum.voters").value().replace("1@", "");
    }
  }

  private static String clusterIdAt(
      Map<String, String> listener, Map<String, String> signIn, int millis) throws Exception {
    Map<String, Object> settings = new HashMap<>(listener);
    settings.putAll(signIn);
    try (Admin admin = Admin.create(settings)) {
      return admin
          .describeCluster(new DescribeClusterOptions().timeoutMs(millis))
          .clusterId()
          .get();
    }
  }
}
