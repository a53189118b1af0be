package io.shardwatch.app.settings;

import io.shardwatch.app.kafka.KafkaAccess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The user's own brokers, and the state kept beside them. */
public final class KafkaOptions {
  @Option(
      names = "--kafka",
      paramLabel = "SERVERS",
      description = "Your brokers, as host:port,host:port.")
  private @Nullable String servers;

  @Option(
      names = "--kafka-option",
      paramLabel = "KEY=VALUE",
      description = "A Kafka client or Streams setting, passed through.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private Map<String, String> passed = new LinkedHashMap<>();

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      defaultValue = "shardwatch-data",
      description = "Holds the state and the log.")
  private Path dataDir;

  @Option(
      names = "--history",
      paramLabel = "TIME",
      defaultValue = "7d",
      description = "How long past chunk owners are kept: at least the changes topic's retention.")
  private Duration history;

  public Optional<KafkaAccess> access() {
    return Optional.ofNullable(servers)
        .map(bootstrap -> new KafkaAccess(bootstrap, Map.copyOf(passed)));
  }

  public Path dataDir() {
    return dataDir;
  }

  public Duration history() {
    return history;
  }
}
