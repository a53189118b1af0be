package io.shardwatch.app.commands;

import io.shardwatch.app.console.Address;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.WhatIfQuery;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.explain.Json;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "capacity",
    description = "Ask a running monitor when the cluster fills, or what a change would do.")
public final class CapacityCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--add-shards",
      paramLabel = "N",
      description = "What if we add that many shards?")
  @Nullable String addShards;

  @Option(
      names = "--remove-shards",
      paramLabel = "N",
      description = "What if we remove those with the least data?")
  @Nullable String removeShards;

  @Option(
      names = "--tenant",
      paramLabel = "{FIELD: VALUE}",
      description = "The tenant that the next flags ask about, such as '{tenantId: 7}'.")
  @Nullable String tenant;

  @Option(names = "--grows", paramLabel = "N", description = "What if it grows that many times?")
  @Nullable String grows;

  @Option(
      names = "--own-shards",
      paramLabel = "N",
      description = "What if it gets that many shards to itself?")
  @Nullable String ownShards;

  @Option(
      names = "--writes",
      paramLabel = "RATE",
      description = "What if it is new, with that many writes/s")
  @Nullable String writes;

  @Option(
      names = "--bytes",
      paramLabel = "SIZE",
      description = "and that much data, such as 200GB?")
  @Nullable String bytes;

  @Option(
      names = "--format",
      paramLabel = "markdown|html|json",
      defaultValue = "markdown",
      description = "The form of the report.")
  private ReportFormat format;

  @Mixin private MonitorClient monitor;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws InterruptedException {
    var query = new WhatIfQuery(MonitorClient.flagsOf(command, WhatIfQuery.NAMES));
    // A mistake is named without a monitor too.
    query.question();
    String outlook = monitor.ask("GET", new Address("api/capacity", query.parameters()), "");
    Terminal.of(command, true).out().print(format.renderCapacity(Json.parse(outlook)));
    return 0;
  }
}
