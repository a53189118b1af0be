package io.shardwatch.app.kafka;

import java.util.Map;
import java.util.UUID;

/** A password for one run of the embedded broker. It exists only in this process's memory. */
final class BrokerSecret {
  /** Both the one user whom the broker knows, and that user's sign-in. */
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required"
          + " username=\"shardwatch\" password=\"%1$s\" user_shardwatch=\"%1$s\";";

  /** A random UUID has 122 bits from a secure source. */
  private final String login = LOGIN.formatted(UUID.randomUUID());

  Map<String, String> ofTheBroker() {
    return Map.of(
        "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
        "inter.broker.listener.name", "PLAINTEXT",
        "sasl.enabled.mechanisms", "PLAIN",
        "sasl.mechanism.inter.broker.protocol", "PLAIN",
        "sasl.mechanism.controller.protocol", "PLAIN",
        "listener.name.plaintext.plain.sasl.jaas.config", login,
        "listener.name.controller.plain.sasl.jaas.config", login);
  }

  Map<String, String> ofAClient() {
    return Map.of(
        "security.protocol", "SASL_PLAINTEXT",
        "sasl.mechanism", "PLAIN",
        "sasl.jaas.config", login);
  }
}
