package io.shardwatch.app.settings;

import io.shardwatch.app.support.Logs;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings of every command. */
public final class CommonOptions {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A YAML file of settings, named as these flags.")
  @Nullable Path config;

  @Option(names = "--verbose", description = "Also log what the libraries are doing.")
  void verbose(boolean on) {
    if (on) {
      Logs.verbose();
    }
  }
}
