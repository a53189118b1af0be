package io.shardwatch.benchmarks;

import io.shardwatch.benchmarks.alerts.AlertQuality;
import io.shardwatch.benchmarks.keys.KeyQuality;
import io.shardwatch.benchmarks.speed.Speed;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    showDefaultValues = true,
    subcommands = {AlertQuality.class, KeyQuality.class, Speed.class})
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
