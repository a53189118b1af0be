package io.shardwatch.app.settings;

import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.model.BadInputException;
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
  private static final String THREADS = "num.stream.threads";

  @Option(
      names = "--kafka",
      paramLabel = "SERVERS",
      description = "Your brokers, as host:port,host:port.")
  private @Nullable String servers;

  @Option(
      names = "--kafka-option",
      paramLabel = "KEY=VALUE",
      description = "A Kafka client or Streams setting. Without --kafka, only " + THREADS + '.',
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

  /** Other settings could lock the clients out of the embedded broker, or make counts inexact. */
  public Map<String, String> withoutOwnBrokers() {
    for (String name : passed.keySet()) {
      if (!name.equals(THREADS)) {
        throw new BadInputException(
            "--kafka-option %s needs --kafka; with the embedded broker, only %s can be set"
                .formatted(name, THREADS));
      }
    }
    if (!passed.getOrDefault(THREADS, "1").matches("[1-9]\\d?")) {
      throw new BadInputException(THREADS + " must be a whole number from 1 to 99");
    }
    return Map.copyOf(passed);
  }

  public Path dataDir() {
    return dataDir;
  }

  public Duration history() {
    return history;
  }
}
