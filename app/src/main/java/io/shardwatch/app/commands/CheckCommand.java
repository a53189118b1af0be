package io.shardwatch.app.commands;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.mongo.Inspector;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.mongo.Preflight;
import io.shardwatch.app.output.ReportFormat;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.report.CheckupText;
import io.shardwatch.app.settings.ClusterOptions;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.app.settings.ScopeOptions;
import io.shardwatch.app.settings.UriOptions;
import io.shardwatch.connectors.stored.StoredReader;
import io.shardwatch.explain.CheckupJson;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.engine.check.Checkup;
import io.shardwatch.model.engine.check.Examiner;
import io.shardwatch.model.engine.check.Inspection;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Look at a cluster for a minute, and print what is wrong with a plan for each.")
public final class CheckCommand implements Callable<Integer> {
  /** Apart from the statuses for a failure and for wrong usage. */
  private static final int FOUND = 3;

  @Spec private CommandSpec command;
  @Mixin private UriOptions uriOptions;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      defaultValue = "1m",
      description = "How long to listen to the writes.")
  private Duration duration;

  @Option(
      names = "--read-for",
      paramLabel = "TIME",
      defaultValue = "45s",
      description = "How long to go on reading collections, if that is longer than the listening.")
  private Duration readFor;

  @Option(
      names = "--format",
      paramLabel = "markdown|html|json",
      defaultValue = "markdown",
      description = "The form of the report.")
  private ReportFormat format;

  @Option(
      names = "--fail-on",
      paramLabel = "info|warning|critical",
      description = "Exit with 3 if a finding is this severe, or worse.")
  private @Nullable Severity failOn;

  @Mixin private ClusterOptions cluster;
  @Mixin private ScopeOptions scope;
  @Mixin private RuleOptions rules;
  @Mixin CommonOptions common;

  @Override
  public Integer call() {
    MongoUri uri = uriOptions.required();
    Duration listen = InspectionProgress.checked(duration);
    RuleSettings settings = rules.settings(scope.overrides());
    Terminal terminal = Terminal.of(command, true);
    Preflight checked = Preflight.check(uri, scope.get(), false);
    terminal.note("Checking " + checked.describe(uri, scope.get()));
    terminal.note(
        "It listens for %s, samples up to %s of each collection, and changes nothing."
            .formatted(
                Durations.describe(listen.toSeconds()),
                Figures.plural(StoredReader.USUAL_DOCUMENTS, "document")));
    Inspection inspection;
    try (var progress = new InspectionProgress(terminal)) {
      inspection = new Inspector(uri, scope.get(), checked).atAll(listen, readFor, progress);
    }
    Checkup checkup = Examiner.examine(inspection, settings);
    List<String> notes = new ArrayList<>(checked.blindSpots(scope.get()));
    PolledLoad polled = checkup.status().load().polled();
    if (polled.byShard().isEmpty()) {
      notes.add(
          "Reads and busy time: no poll measured them. They take a --duration of 1m, and the role"
              + " clusterMonitor.");
    } else if (polled.steadyBusyTime().isEmpty()) {
      notes.add("Busy time: it is judged on four polls, which take a --duration of 1m.");
    }
    ObjectNode report = CheckupJson.of(checkup, cluster.topics().cluster(), notes);
    terminal.out().print(format.renderCheckup(report));
    terminal.out().flush();
    // The plans are long, so on a terminal the list at the top has scrolled away.
    terminal.note(CheckupText.headline(report));
    report.path("findings").forEach(finding -> terminal.note("  " + CheckupText.title(finding)));
    Severity limit = failOn;
    return limit != null && checkup.worst().filter(worst -> worst.compareTo(limit) >= 0).isPresent()
        ? FOUND
        : 0;
  }
}
