package io.shardwatch.app.commands;

import com.fasterxml.jackson.databind.ObjectMapper;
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
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Topics;
import java.util.ArrayList;
import java.util.List;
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
    description = "Print both connectors' configurations, ready for the Connect REST API.")
public final class ConnectorConfigCommand implements Callable<Integer> {
  private static final String URI_FROM_WORKER = "${env:MONGODB_URI}";

  enum Connector {
    CHANGES,
    CATALOG
  }

  @Spec private CommandSpec command;
  @Mixin private UriOptions uriOptions;

  @Option(
      names = "--only",
      paramLabel = "changes|catalog",
      description = "Print one object, to POST to /connectors, and not an array of both.")
  private @Nullable Connector only;

  @Mixin private ClusterOptions cluster;
  @Mixin private ScopeOptions scope;

  @Mixin private SplitOptions split;
  @Mixin CommonOptions common;

  @Override
  public Integer call() {
    Terminal terminal = Terminal.of(command, false);
    Optional<MongoUri> shown = uriOptions.given().filter(given -> !given.hasSecrets());
    String uri = shown.map(MongoUri::withSecrets).orElse(URI_FROM_WORKER);
    String streamUri =
        shown.map(given -> given.withSecrets(given.streamMembers())).orElse(URI_FROM_WORKER);
    if (shown.isEmpty()) {
      terminal.note(
          "To keep passwords out of Connect's topics, the URI is read from MONGODB_URI on each"
              + " worker. The workers need config.providers=env and"
              + " config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider.");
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
    Object printed =
        only == null
            ? connectors
            : connectors.get(only == Connector.CHANGES ? 0 : connectors.size() - 1);
    terminal.out().println(new ObjectMapper().valueToTree(printed).toPrettyString());
    return 0;
  }
}
