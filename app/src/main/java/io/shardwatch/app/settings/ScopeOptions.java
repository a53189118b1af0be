package io.shardwatch.app.settings;

import io.shardwatch.model.event.NamespaceFilter;
import io.shardwatch.model.event.NamespaceGlob;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Which collections to watch. */
public final class ScopeOptions {
  @Option(
      names = "--include",
      paramLabel = "NS",
      split = ",",
      description = "Watch only these: db, db.collection, or either with *.")
  private List<NamespaceGlob> include = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "NS",
      split = ",",
      description = "Leave these out. Shard totals are then partial.")
  private List<NamespaceGlob> exclude = new ArrayList<>();

  public NamespaceFilter filter() {
    return new NamespaceFilter(List.copyOf(include), List.copyOf(exclude));
  }
}
