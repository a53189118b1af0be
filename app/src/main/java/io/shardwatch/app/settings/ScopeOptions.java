package io.shardwatch.app.settings;

import io.shardwatch.model.BadInputException;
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

  /** The databases that each get a connector, where the user asked for that. */
  public List<String> databases(boolean perDatabase) {
    if (perDatabase && filter().databases().isEmpty()) {
      throw new BadInputException("--per-database needs --include to name each database in full");
    }
    return perDatabase ? filter().databases() : List.of();
  }

  public NamespaceFilter filter() {
    return new NamespaceFilter(List.copyOf(include), List.copyOf(exclude));
  }
}
