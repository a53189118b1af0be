package io.shardwatch.app.settings;

import io.shardwatch.model.Topics;
import picocli.CommandLine.Option;

/** The name under which a cluster is monitored. */
public final class ClusterOptions {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      defaultValue = "default",
      description = "Names the cluster in topics, metrics and alerts.")
  private Topics topics;

  public Topics topics() {
    return topics;
  }
}
