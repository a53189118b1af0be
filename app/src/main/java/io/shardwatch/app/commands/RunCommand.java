package io.shardwatch.app.commands;

import io.shardwatch.app.kafka.InputCheck;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.monitor.Monitor;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.settings.ClusterOptions;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.KafkaOptions;
import io.shardwatch.app.settings.OutputOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.app.settings.ScopeOptions;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.app.support.NativeLibraries;
import io.shardwatch.app.support.StopSignal;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Topics;
import io.shardwatch.streams.Feeds;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description = "Run the topology alone, for connectors on your own Kafka Connect.")
public final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private KafkaOptions kafkaOptions;

  @Option(
      names = "--topics",
      paramLabel = "REGEX",
      description =
          "The topics that hold change events and heartbeats. Give it once for each connector."
              + " Default: shardwatch.CLUSTER.changes",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<Pattern> ownTopics = new ArrayList<>();

  @Mixin private ClusterOptions cluster;
  @Mixin private ScopeOptions scope;
  @Mixin private OutputOptions output;
  @Mixin private RuleOptions rules;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws Exception {
    StopSignal.haltAtOnce();
    NativeLibraries.load();
    KafkaAccess kafka =
        kafkaOptions
            .access()
            .orElseThrow(
                () -> new BadInputException("run needs your brokers: add --kafka host:port"));
    Topics topics = cluster.topics();
    Feeds feeds = ownTopics.isEmpty() ? Feeds.of(topics) : Feeds.ofTheUser(ownTopics);
    Terminal terminal = output.terminal(command);
    try (var monitor =
            new Monitor(
                topics,
                scope.get(),
                rules.settings(scope.overrides()),
                output.outputs(),
                terminal);
        var data = DataDirectory.open(kafkaOptions.dataDir())) {
      TopicSetup.ensure(kafka, topics, ownTopics.isEmpty() ? List.of(topics.changes()) : List.of());
      terminal.note(
          "Reading "
              + Figures.plural(InputCheck.partitionsOf(feeds, kafka), "partition")
              + " of "
              + (ownTopics.isEmpty()
                  ? topics.changes()
                  : ownTopics.stream().map(Pattern::pattern).collect(Collectors.joining(" and ")))
              + " from "
              + kafka
              + '.');
      monitor.run(kafka, feeds, kafkaOptions.history(), data);
    }
    return 0;
  }
}
