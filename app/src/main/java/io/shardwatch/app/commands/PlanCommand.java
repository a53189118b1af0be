package io.shardwatch.app.commands;

import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.PlanDesk;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.LiveOptions;
import io.shardwatch.app.settings.RuleOptions;
import io.shardwatch.explain.Script;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.event.Scope;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "plan",
    description = "Print a collection's plan as a script for mongosh --file, or give the plan up.")
public final class PlanCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "NAMESPACE", description = "The collection, such as shop.orders.")
  private String namespace;

  @Option(
      names = "--dry-run",
      description = "Print a script that makes every check, and changes nothing.")
  private boolean dryRun;

  @Option(
      names = "--abandon",
      description = "Give the monitor's plan up. The next starts from where the cluster is.")
  private boolean abandon;

  @Mixin private LiveOptions live;
  @Mixin private MonitorClient monitor;
  @Mixin private RuleOptions rules;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws InterruptedException {
    String name = Scope.requireCollection(namespace);
    Terminal terminal = Terminal.of(command, true);
    MongoUri uri = live.uri();
    if (abandon && (uri != null || dryRun)) {
      throw new BadInputException(
          "--abandon is an order to a monitor, so it takes no --mongodb-uri or --dry-run");
    }
    if (abandon) {
      terminal.note(
          "Gave up plan %s of %s. That stops no script and no reshard, and undoes nothing."
              .formatted(monitor.abandon(name), name));
      return 0;
    }
    String script =
        uri == null
            ? monitor.script(name)
            : PlanDesk.scriptFor(
                new LiveReview(name, List.of(), List.of(), null, terminal)
                    .gather(
                        uri,
                        InspectionProgress.checked(live.duration()),
                        rules.settings(List.of())));
    terminal.out().print(dryRun ? Script.asDryRun(script) : script);
    return 0;
  }
}
