package io.shardwatch.app.commands;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.console.Address;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.MuteDesk;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.explain.Json;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "mute",
    description = "Mute alerts on a running monitor, or end a mute. Without flags, list the mutes.")
public final class MuteCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "Alerts of this kind, such as hot_key.")
  @Nullable String kind;

  @Option(
      names = "--namespace",
      paramLabel = "NAMESPACE",
      description = "Alerts about this collection. It may have a *.")
  @Nullable String namespace;

  @Option(names = "--shard", paramLabel = "SHARD", description = "Alerts that name this shard.")
  @Nullable String shard;

  @Option(
      names = "--tenant",
      paramLabel = "{FIELD: VALUE}",
      description = "Alerts that name this tenant.")
  @Nullable String tenant;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Its start, such as 2027-01-31T18:00Z. Default: now.")
  @Nullable String from;

  @Option(names = "--for", paramLabel = "DURATION", description = "How long it lasts, such as 2h.")
  @Nullable String duration;

  @Option(names = "--until", paramLabel = "TIME", description = "Or its end.")
  @Nullable String until;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why, for whoever is on call next.")
  @Nullable String reason;

  @Option(names = "--end", paramLabel = "ID", description = "End this mute now.")
  @Nullable String end;

  @Mixin private MonitorClient monitor;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws InterruptedException {
    Map<String, String> form = MonitorClient.flagsOf(command, MuteDesk.NAMES);
    if (end != null && !form.isEmpty()) {
      throw new BadInputException("--end takes only the id of a mute");
    }
    String method = form.isEmpty() ? "GET" : "POST";
    JsonNode answer =
        Json.parse(
                "{\"mutes\": %s}"
                    .formatted(
                        monitor.ask(
                            end == null ? method : "DELETE",
                            new Address("api/mutes", end == null ? form : Map.of("id", end)),
                            "")))
            .path("mutes");
    Terminal terminal = Terminal.of(command, true);
    (answer.isArray() ? answer : List.of(answer))
        .forEach(
            mute ->
                terminal
                    .out()
                    .println(
                        ShellSyntax.printable(
                            mute.path("id").asText() + ' ' + mute.path("summary").asText())));
    if (answer.isEmpty()) {
      terminal.note("No mute is in force or still to come.");
    }
    return 0;
  }
}
