package io.shardwatch.app.commands;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.Repeater;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.monitor.Monitor;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.OutputOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.app.support.Halt;
import io.shardwatch.app.support.NativeLibraries;
import io.shardwatch.app.support.StopSignal;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.Topics;
import io.shardwatch.streams.Feeds;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Watch a simulated shop heat up and be cured, fast-forwarded through the real topology.")
public final class DemoCommand implements Callable<Integer> {
  private static final Topics TOPICS = new Topics("demo");

  @Spec private CommandSpec command;
  @Mixin private OutputOptions output;
  @Mixin private RuleOptions rules;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws Exception {
    StopSignal.haltAtOnce();
    NativeLibraries.load();
    Terminal terminal = output.terminal(command, true);
    try (var monitor =
        new Monitor(
            TOPICS, DemoShop.SCOPE, rules.settings(List.of()), output.outputs(), terminal)) {
      DemoShop shop = DemoShop.load();
      terminal.note(
          "Simulating a shop on %s: its last %s fast-forwarded, then live."
              .formatted(
                  Figures.plural(shop.scenario().shards(), "shard"),
                  Durations.describe(shop.scenario().duration().toSeconds())));
      try (var data = DataDirectory.open(Halt.temporaryDirectory("shardwatch-demo"));
          var broker = EmbeddedBroker.withSecret(data.resolve("kafka"))) {
        TopicSetup.ensure(broker.access(), TOPICS, List.of(TOPICS.changes()));
        var feed =
            new DemoFeed(
                shop.storyUntil(Instant.now().getEpochSecond()),
                broker.access().with(DemoFeed.PRODUCER).writer(),
                TOPICS,
                () -> monitor.health().status(),
                Clock.systemUTC(),
                terminal::note);
        try (var playing = new Repeater("demo-feed", DemoFeed.PAUSE, feed::playOn, feed::close)) {
          monitor.run(broker.access(), Feeds.of(TOPICS), Duration.ofDays(1), data);
        }
      }
    }
    return 0;
  }
}
