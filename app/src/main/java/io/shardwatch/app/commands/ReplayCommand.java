package io.shardwatch.app.commands;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.files.RateFile;
import io.shardwatch.app.files.RoutingFile;
import io.shardwatch.app.output.RateReport;
import io.shardwatch.app.output.ReplayReport;
import io.shardwatch.app.output.StatusJson;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.settings.ClusterOptions;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.app.settings.ScopeOptions;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.rules.RuleSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "replay",
    description = "Run the same fold and rules over a file, without a broker.")
public final class ReplayCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "EVENTS",
      arity = "0..1",
      description =
          "Change events or a dump of their topic, in any order. - is standard input; .gz works.")
  private @Nullable Path events;

  @Option(
      names = "--routing",
      paramLabel = "FILE",
      description =
          "Snapshots of the config database, as record writes them, or mongodump's folder of it.")
  private @Nullable Path routing;

  @Option(
      names = "--rates",
      paramLabel = "FILE",
      description =
          "In place of events: a CSV of each shard's writes/s, for the shard rules alone.")
  private @Nullable Path rates;

  @Option(
      names = "--format",
      paramLabel = "text|json",
      defaultValue = "text",
      description = "The form of the report.")
  private Format format;

  @Mixin private ClusterOptions cluster;
  @Mixin private ScopeOptions scope;
  @Mixin private RuleOptions rules;
  @Mixin CommonOptions common;

  @Override
  public Integer call() {
    if (rates != null && events == null && routing == null) {
      return replayRates(rates);
    }
    if (events == null || rates != null) {
      throw new BadInputException("give either EVENTS with --routing FILE, or --rates FILE");
    }
    if (routing == null) {
      throw new BadInputException("replay needs the cluster's routing: add --routing FILE");
    }
    Terminal terminal = Terminal.of(command, true);
    String name = cluster.topics().cluster();
    var replay =
        new Replay(RoutingFile.read(routing), scope.get(), rules.settings(scope.overrides()));
    var input = new EventInput(events, terminal);
    Status status = input.playInto(replay);
    boolean partial = scope.get().isPartial();
    if (format == Format.TEXT) {
      new ReplayReport(terminal.out())
          .print(
              status,
              replay.alerts().stream().map(alert -> AlertJson.of(alert, name)).toList(),
              partial);
      return 0;
    }
    ObjectNode json = StatusJson.of(status, name, partial);
    json.set("alerts", StatusJson.alerts(Alert.milestonesOf(replay.alerts()), name));
    ArrayNode rejected = json.putArray("rejectedLines");
    input
        .rejectedLines()
        .forEach(
            line -> rejected.addObject().put("line", line.line()).put("reason", line.reason()));
    terminal.out().println(json.toPrettyString());
    return 0;
  }

  private int replayRates(Path file) {
    Terminal terminal = Terminal.of(command, true);
    RuleSettings settings = rules.settings(List.of());
    RateSeries series = RateFile.read(file, terminal::note);
    for (String shard : settings.shards().capacities().keySet()) {
      if (!shard.equals(Capacities.EVERY_SHARD) && !series.shards().contains(shard)) {
        terminal.note(file + " has no column " + shard + ", so that capacity is not used.");
      }
    }
    if (series.shards().size() == 1
        && settings.shards().capacityOf(series.shards().get(0)) == null) {
      terminal.note(
          "One shard has no peers to be compared with, so only --capacity can raise an alert.");
    }
    var report = new RateReport(RateReplay.of(series, settings), cluster.topics().cluster());
    if (format == Format.TEXT) {
      report.print(terminal.out());
    } else {
      terminal.out().println(report.json().toPrettyString());
    }
    return 0;
  }
}
