package io.shardwatch.app.commands;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.shardwatch.app.mongo.Members;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.settings.ClusterOptions;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.ScopeOptions;
import io.shardwatch.app.settings.SplitOptions;
import io.shardwatch.app.settings.UriOptions;
import io.shardwatch.connectors.ConnectorConfig;
import io.shardwatch.connectors.Feed;
import io.shardwatch.explain.Json;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Topics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "connector-config",
    description =
        "Print both connectors' configurations, for Kafka Connect, Strimzi or MSK Connect.")
public final class ConnectorConfigCommand implements Callable<Integer> {
  private static final String URI_FROM_WORKER = "${env:MONGODB_URI}";

  enum Connector {
    CHANGES,
    CATALOG
  }

  enum Platform {
    CONNECT,
    STRIMZI,
    MSK
  }

  @Spec private CommandSpec command;
  @Mixin private UriOptions uriOptions;

  @Option(
      names = "--only",
      paramLabel = "changes|catalog",
      description = "Print one object, to POST to /connectors, and not an array of both.")
  private @Nullable Connector only;

  @Option(
      names = "--platform",
      paramLabel = "connect|strimzi|msk",
      defaultValue = "connect",
      description =
          "Print for Connect's REST API, for kubectl, or for aws kafkaconnect create-connector.")
  private Platform platform;

  @Option(
      names = "--connect-cluster",
      paramLabel = "NAME",
      defaultValue = "connect",
      description = "For Strimzi, the name of the KafkaConnect resource.")
  private String connectCluster;

  @Option(
      names = "--secret-uri",
      paramLabel = "TEXT",
      description =
          "The URI with a config provider's placeholders for its secrets, or one for all of it.")
  private @Nullable String secretUri;

  @Mixin private ClusterOptions cluster;
  @Mixin private ScopeOptions scope;

  @Mixin private SplitOptions split;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    Terminal terminal = Terminal.of(command, false);
    Optional<MongoUri> shown =
        uriOptions.given().filter(given -> secretUri == null && !given.hasSecrets());
    String uri =
        shown.map(MongoUri::withSecrets).orElse(requireNonNullElse(secretUri, URI_FROM_WORKER));
    String streamUri =
        shown
            .map(given -> given.withSecrets(given.streamMembers()))
            .orElseGet(() -> Members.onSecondaries(uri));
    if (shown.isEmpty() && !uri.contains("${")) {
      throw new BadInputException(
          "--secret-uri needs a placeholder, such as ${secrets:NAMESPACE/NAME:KEY}, in single"
              + " quotes");
    }
    if (shown.isEmpty() && secretUri == null) {
      terminal.note(
          "To keep passwords out of Connect's topics, the URI is read from MONGODB_URI on each"
              + " worker. The workers need config.providers=env and"
              + " config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider.");
    }
    if (uri.startsWith("${")) {
      terminal.note(
          "To read the change stream from secondaries, give that URI the options "
              + Members.SECONDARY_OPTIONS
              + '.');
    }
    Topics topics = cluster.topics();
    List<ConnectorConfig> connectors = new ArrayList<>();
    Feed.plan(topics, split.databases(scope.get()), split.splits())
        .forEach(feed -> connectors.add(ConnectorConfig.changes(streamUri, feed, scope.get())));
    if (only == Connector.CHANGES && connectors.size() > 1) {
      throw new BadInputException(
          "--only changes prints one connector, and the feed is split among "
              + connectors.size()
              + "; leave it out, and POST each element of the array");
    }
    connectors.add(ConnectorConfig.catalog(uri, topics.catalog(), scope.get()));
    List<JsonNode> printed =
        (only == null
                ? connectors
                : List.of(connectors.get(only == Connector.CHANGES ? 0 : connectors.size() - 1)))
            .stream().map(this::forThePlatform).toList();
    for (JsonNode resource : platform == Platform.STRIMZI ? printed : List.<JsonNode>of()) {
      terminal.out().print(new YAMLMapper().writeValueAsString(resource));
    }
    if (platform != Platform.STRIMZI) {
      terminal
          .out()
          .println(
              new ObjectMapper()
                  .valueToTree(only == null ? printed : printed.get(0))
                  .toPrettyString());
    }
    return 0;
  }

  private JsonNode forThePlatform(ConnectorConfig connector) {
    ObjectNode plain = new ObjectMapper().valueToTree(connector);
    ObjectNode config = plain.withObjectProperty("config");
    // Both take only such names. A topic's capitals and underscores are kept apart by its hash.
    String name =
        connector.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-")
            + "-%04x".formatted(connector.name().hashCode() & 0xffff);
    ObjectNode json = Json.object();
    if (platform == Platform.STRIMZI) {
      json.put("apiVersion", "kafka.strimzi.io/v1")
          .put("kind", "KafkaConnector")
          .putObject("metadata")
          .put("name", name)
          .putObject("labels")
          .put("strimzi.io/cluster", connectCluster);
      ObjectNode spec =
          json.putObject("spec")
              .put("class", config.remove("connector.class").asText())
              .put("tasksMax", config.remove("tasks.max").asInt());
      spec.<ObjectNode>set("config", config).putObject("autoRestart").put("enabled", true);
    } else if (platform == Platform.MSK) {
      json.put("connectorName", name)
          .<ObjectNode>set("connectorConfiguration", config)
          .putObject("capacity")
          .putObject("provisionedCapacity")
          .put("mcuCount", 1)
          .put("workerCount", 1);
    }
    return platform == Platform.CONNECT ? plain : json;
  }
}
