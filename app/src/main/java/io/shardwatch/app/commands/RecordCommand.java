package io.shardwatch.app.commands;

import io.shardwatch.app.files.Recording;
import io.shardwatch.app.mongo.MongoUri;
import io.shardwatch.app.mongo.Preflight;
import io.shardwatch.app.mongo.Recorder;
import io.shardwatch.app.output.ProgressLine;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.settings.CommonOptions;
import io.shardwatch.app.settings.ScopeOptions;
import io.shardwatch.app.settings.UriOptions;
import io.shardwatch.app.support.Failure;
import io.shardwatch.app.support.NativeLibraries;
import io.shardwatch.app.support.StopSignal;
import io.shardwatch.model.Figures;
import io.shardwatch.model.mongo.key.ShellSyntax;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "record",
    description =
        "Save a cluster's change events, routing, load and stored keys as files for replay and"
            + " review.")
public final class RecordCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private UriOptions uriOptions;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      defaultValue = "recording",
      description = "Gets events.jsonl.gz, routing.jsonl, load.jsonl and stored.jsonl.")
  private Path directory;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Stop after this long. Default: at Ctrl-C.")
  private @Nullable Duration duration;

  @Mixin private ScopeOptions scope;
  @Mixin CommonOptions common;

  @Override
  public Integer call() {
    MongoUri uri = uriOptions.required();
    Terminal terminal = Terminal.of(command, false);
    NativeLibraries.load();
    Preflight checked = Preflight.check(uri, scope.get(), false);
    if (checked.databases().size() > 1) {
      throw new Failure(
          "a recording is one stream; grant the user readAnyDatabase, or --include one database");
    }
    StopSignal stop = StopSignal.install();
    Instant end = duration == null ? Instant.MAX : Instant.now().plus(duration);
    long events;
    try (var recording = new Recording(directory);
        var progress = new ProgressLine(terminal.err())) {
      checked.watching(uri, scope.get()).forEach(terminal::note);
      terminal.note("Recording to " + directory + ". Ctrl-C stops.");
      var recorder = new Recorder(uri, scope.get(), checked, recording);
      events =
          recorder.recordEvents(
              count -> {
                progress.show(() -> Figures.plural(count, "event"));
                return !stop.isRequested() && Instant.now().isBefore(end);
              });
      progress.erase();
      terminal.note("Saving indexes, sizes and samples.");
      int unread = recorder.recordStored();
      if (unread > 0) {
        terminal.note(
            "There was no time for those of "
                + Figures.plural(unread, "collection")
                + "; name the ones to review with --include.");
      }
    } catch (IOException e) {
      throw new Failure(
          "cannot write to " + directory + ": " + Failure.reason(e) + "; choose another --out", e);
    }
    terminal
        .out()
        .println(
            ShellSyntax.printable(
                "Recorded "
                    + Figures.plural(events, "event")
                    + " in "
                    + Recording.eventsIn(directory)
                    + ", and their routing in "
                    + Recording.routingIn(directory)
                    + '.'));
    return 0;
  }
}
