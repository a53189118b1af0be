package io.shardwatch.app.commands;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.mongo.Preflight;
import io.shardwatch.app.monitor.FeedResumer;
import io.shardwatch.app.monitor.Monitor;
import io.shardwatch.app.monitor.Supervisor;
import io.shardwatch.app.monitor.WatchPlan;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.settings.ClusterOptions;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.KafkaOptions;
import io.shardwatch.app.settings.OutputOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.app.settings.ScopeOptions;
import io.shardwatch.app.settings.SplitOptions;
import io.shardwatch.app.settings.UriOptions;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.app.support.NativeLibraries;
import io.shardwatch.app.support.StopSignal;
import io.shardwatch.model.Topics;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.streams.Feeds;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "Monitor a real cluster, with broker, connectors and topology in one process.")
public final class WatchCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private UriOptions uriOptions;
  @Mixin private ClusterOptions cluster;
  @Mixin private ScopeOptions scope;
  @Mixin private KafkaOptions kafkaOptions;
  @Mixin private OutputOptions output;
  @Mixin private RuleOptions rules;

  @Mixin private SplitOptions split;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws Exception {
    StopSignal.haltAtOnce();
    NativeLibraries.load();
    MongoUri uri = uriOptions.required();
    Topics topics = cluster.topics();
    Terminal terminal = output.terminal(command);
    RuleSettings settings = rules.settings(scope.overrides());
    Optional<KafkaAccess> ownKafka = kafkaOptions.access();
    Map<String, String> tuning = ownKafka.isPresent() ? Map.of() : kafkaOptions.withoutOwnBrokers();
    Preflight checked = Preflight.check(uri, scope.get(), !split.databases(scope.get()).isEmpty());
    var plan = new WatchPlan(uri, scope.get(), topics, checked.databases(), split.splits());
    try (var monitor = new Monitor(topics, scope.get(), settings, output.outputs(), terminal);
        var data = DataDirectory.open(kafkaOptions.dataDir())) {
      data.bind(
          topics.cluster() + ".mongodb",
          checked.identity(),
          "holds the state of another MongoDB cluster; name this one with --cluster");
      checked.watching(uri, scope.get()).forEach(terminal::note);
      try (var broker =
          ownKafka.isPresent() ? null : EmbeddedBroker.withSecret(data.resolve("kafka"))) {
        KafkaAccess kafka = broker == null ? ownKafka.orElseThrow() : broker.access().with(tuning);
        TopicSetup.ensure(kafka, topics, plan.inputs());
        try (var connect = new EmbeddedConnect(kafka, data.resolve("connect.offsets"));
            var supervisor =
                new Supervisor(
                    connect, new FeedResumer(plan, connect.offsets(), kafka, terminal), data)) {
          monitor.run(kafka, Feeds.supervised(plan.inputs()), kafkaOptions.history(), data);
        }
      }
    }
    return 0;
  }
}
