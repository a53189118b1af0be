package io.shardwatch.app.settings;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How the feed is divided among connectors. */
public final class SplitOptions {
  @Option(
      names = "--split",
      paramLabel = "NS",
      split = ",",
      description =
          "Give each of these databases or collections a connector, and one more the rest.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<NamespaceGlob> splits = new ArrayList<>();

  @Option(
      names = "--per-database",
      description = "Open a change stream on each included database, and none on the cluster.")
  private boolean perDatabase;

  public List<NamespaceGlob> splits() {
    return List.copyOf(splits);
  }

  /** The databases that each get a stream, where the user asked for that. */
  public List<String> databases(Scope scope) {
    if (perDatabase && scope.databases().isEmpty()) {
      throw new BadInputException("--per-database needs --include to name each database in full");
    }
    return perDatabase ? scope.databases() : List.of();
  }
}
